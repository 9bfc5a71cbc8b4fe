package link

import (
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/internal/spring/environment"
)

// configServer is a Spring Cloud Config server that serves a folder of the repository.
type configServer struct {
	module *model.Module
	folder string // empty if it serves something else
}

func findConfigServers(tree *source.Tree, modules []*model.Module) []*configServer {
	return source.Map(filter(modules, func(m *model.Module) bool { return m.Has("spring-cloud-config-server") }), func(m *model.Module) *configServer {
		return &configServer{m, servedFolder(tree, m)}
	})
}

// servedFolder finds the first location of a server that the repository holds. A path on disk is mostly
// that of a developer's machine or of a mount, so only its last name counts.
func servedFolder(tree *source.Tree, server *model.Module) string {
	env := environment.Load(tree, server, environment.Launch{})
	locations := env.List("spring.cloud.config.server.git.uri")
	if len(locations) == 0 && !slices.Contains(env.Profiles, "native") {
		env = environment.Load(tree, server, environment.Launch{Profiles: []string{"native"}})
	}
	if slices.Contains(env.Profiles, "native") {
		if locations = env.List("spring.cloud.config.server.native.search-locations"); len(locations) == 0 {
			locations = []model.Text{model.Literal("classpath:/config")}
		}
	}
	for _, location := range locations {
		written := strings.TrimPrefix(location.String(), "optional:")
		var folders []string
		if name, found := strings.CutPrefix(written, "classpath:"); found {
			for _, root := range server.Resources {
				folders = append(folders, path.Join(root, name))
			}
		} else if name := path.Base(strings.TrimPrefix(written, "file:")); strings.HasPrefix(written, "file:") || !strings.Contains(written, ":") {
			for dir := range source.Upwards(server.Dir) {
				folders = append(folders, path.Join(dir, name))
			}
		}
		if i := slices.IndexFunc(folders, func(dir string) bool { return dir != "." && tree.IsDir(dir) }); i >= 0 {
			return folders[i]
		}
	}
	return ""
}

// servedTo returns the folder from which the nearest of the servers gives a module its settings, or "".
func servedTo(module *model.Module, servers []*configServer) string {
	server := only(nearest(module.Dir, servers, func(s *configServer) string { return s.module.Dir }))
	if server == nil || server.module == module {
		return ""
	}
	return server.folder
}
