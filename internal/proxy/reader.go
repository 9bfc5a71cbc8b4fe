package proxy

import (
	"slices"
	"strings"

	"poolcheck/internal/daemon"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/directive"
	"poolcheck/parsers/shell"
)

// MaxTargets is the most targets, over all routes, that are read of one proxy.
const MaxTargets = 50_000

// unseen names the directive that stands in for a file which may set anything.
const unseen = model.Hole

// harmless are parts of the names of files that come with a proxy or a certificate, and set no timeout.
var harmless = []string{
	"mime", "_params", "fastcgi", "ssl", "tls", "snakeoil", "module", "mods-", ".load", "ports.conf", "proxy-html",
	"header", "cors", "gzip", "cloudflare", "real", "allow", "deny", "resolver",
}

// reader reads the configuration of one proxy.
type reader struct {
	*daemon.Loader
	product *product
	env     shell.Env
	tag     string // of the product's own image
	loose   bool   // no container says where its files are
	root    string // the file that is read first

	routes  []*model.Route
	relays  []*model.Relay
	targets int // over all routes
}

func newReader(p *product, tree *source.Tree, files source.Container) *reader {
	return &reader{Loader: daemon.NewLoader(tree, files, model.AboutDeadline), product: p, env: model.Variables{}.Get}
}

func (r *reader) read(roots []string) *model.Proxy {
	r.root = roots[0]
	var config directive.Block
	for _, root := range roots {
		if !r.Loaded(root) {
			config = r.appendFile(config, root, model.Pos{})
		}
	}
	r.product.read(r, config)
	proxy := &model.Proxy{Product: r.product.system.Name, Routes: r.routes, Relays: r.relays}
	if proxy.Files, proxy.Remarks = r.Files(), r.Remarks(); len(proxy.Files) > 0 {
		proxy.At = model.FileStart(proxy.Files[0])
	}
	return proxy
}

func (r *reader) addRoute(route *model.Route) {
	if r.targets += len(route.Targets); r.full() {
		r.Skip(model.FileStart(r.Files()[0]), "%s has more targets than the limit of %d", r.Files()[0], MaxTargets)
		return
	}
	route.Product, r.routes = r.product.system.Name, append(r.routes, route)
}

func (r *reader) full() bool { return r.targets > MaxTargets }

func (r *reader) settings() *daemon.Settings {
	return r.product.system.Settings(model.Version{}, model.Pos{})
}

func (r *reader) appendFile(block directive.Block, name string, at model.Pos) directive.Block {
	if !daemon.Load(r.Loader, name, at, r.product.syntax, func(file directive.Block) { block = r.appendExpanded(block, file) }) {
		block = append(block, &directive.Directive{Name: model.Unresolved(at, "a file that it includes could not be read")})
	}
	return block
}

// appendExpanded copies directives, with each include replaced by what it names.
func (r *reader) appendExpanded(block, directives directive.Block) directive.Block {
	for _, d := range directives {
		switch {
		case slices.ContainsFunc(r.product.includes, d.Is):
			block = r.appendIncluded(block, d.Arg(0))
		case d.Block != nil:
			block = append(block, &directive.Directive{Name: d.Name, Args: d.Args, Block: r.appendExpanded(directive.Block{}, d.Block)})
		default:
			block = append(block, d)
		}
	}
	return block
}

func (r *reader) appendIncluded(block directive.Block, pattern model.Text) directive.Block {
	written := pattern.String()
	names := r.Glob(daemon.Resolve(r.product.relative(r.root), written))
	if len(names) == 0 && r.loose {
		names = r.nearby(written)
	}
	if len(names) == 0 && !daemon.IsGlob(written) && !model.ContainsAny(strings.ToLower(written), harmless...) {
		return append(block, &directive.Directive{Name: model.Unresolved(pattern.Pos(), "a file that it includes is not in the repository")})
	}
	for _, name := range names {
		block = r.appendFile(block, name, pattern.Pos())
	}
	return block
}

// doubt lowers a scope's defaults if d stands for something unseen.
func doubt(settings *daemon.Settings, d *directive.Directive) {
	if name := d.Name.String(); name == unseen {
		settings.Doubt(d.Name.Origin().Note)
	} else if strings.HasPrefix(name, "${") && len(d.Args) == 0 {
		settings.Doubt("a template fills in more")
	}
}

// anchor is where a key would be written in the block that d opens.
func anchor(d *directive.Directive) model.Pos {
	at := d.Name.Pos()
	at.Width = 0
	return at
}

// urlTarget reads the address of a URL, with its scheme's port by default.
func urlTarget(url string) model.Address {
	scheme, _, _ := strings.Cut(strings.ToLower(url), "://")
	port := 0
	switch scheme {
	case "http":
		port = 80
	case "https":
		port = 443
	case "ajp":
		port = 8009
	}
	return daemon.Address(url, port)
}

// looser returns the less strict of the limits of two servers, which is the one that holds for both.
func looser(a, b model.Count, first bool) model.Count {
	if first || a.Known() && (!b.Known() || b.V > a.V) {
		return b
	}
	return a
}

// withVariables fills in ${NAME} and ${NAME-default}.
func (r *reader) withVariables(text model.Text) model.Text {
	return shell.Substitute(text, func(p shell.Parameter) model.Text {
		switch value := r.env(p.Name); {
		case p.IsSet(value):
			return value
		case p.Operator == shell.Default:
			return p.Operand
		}
		return shell.Unset(p)
	})
}
