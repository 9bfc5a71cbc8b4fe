package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"poolcheck/internal/analyze"
	"poolcheck/internal/config"
	"poolcheck/internal/model"
	"poolcheck/internal/report"
	"poolcheck/internal/source"
	"poolcheck/rules"
)

// analysisFlags are the flags of every command that reads a repository.
func analysisFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "env", Usage: "check only the deployment or environment `NAME`"},
		listFlag{&cli.StringSliceFlag{Name: "profile", Usage: "run every service with the Spring profiles `A,B` in place of its own"}},
		&cli.BoolFlag{Name: "all", Usage: "also check local, dev and test deployments", DisableDefaultText: true},
		&cli.StringFlag{Name: "config", Usage: "read `FILE`, not the poolcheck.toml in or above PATH", TakesFile: true},
		listFlag{&cli.StringSliceFlag{Name: "set", Usage: "declare `KEY=VALUE` as in poolcheck.toml: services.orders.instances=8; may be repeated"}},
	}
}

// An analysis is a folder with the options that the flags and its poolcheck.toml give.
type analysis struct {
	folder
	options analyze.Options
}

// prepare returns an analysis for each of the paths.
func prepare(c *cli.Context, paths []string) ([]analysis, error) {
	folders, err := foldersOf(paths)
	if err != nil {
		return nil, err
	}
	analyses := make([]analysis, len(folders))
	for i, f := range folders {
		options := analyze.Options{Env: c.String("env"), Profiles: commaSeparated(c.StringSlice("profile")), All: c.Bool("all"), Files: f.files}
		if options.Config, err = f.loadConfig(c, readRegular); err != nil {
			return nil, f.located(err)
		}
		analyses[i] = analysis{f, options}
	}
	return analyses, nil
}

// run analyses the folder as it is on disk.
func (a analysis) run() (*report.Target, error) {
	result, err := analyze.Run(source.Dir(a.abs), a.options)
	if err != nil {
		return nil, a.located(err)
	}
	return &report.Target{Result: result, Dir: filepath.ToSlash(a.dir), RepoDir: a.repoDir(), Partial: a.gitRoot != "" && a.gitRoot != a.abs}, nil
}

// analyzePaths is the whole way from a command's flags and paths to its report.
func analyzePaths(c *cli.Context, paths []string, run func(analysis) (*report.Target, error)) (*report.Report, error) {
	analyses, err := prepare(c, paths)
	if err != nil {
		return nil, err
	}
	r := &report.Report{Version: version, Verbose: c.Bool("verbose"), Quiet: c.Bool("quiet")}
	for _, a := range analyses {
		target, err := run(a)
		if err != nil {
			return nil, err
		}
		r.Targets = append(r.Targets, target)
	}
	return r, nil
}

// loadConfig reads --config, or else the nearest poolcheck.toml. read takes an absolute path.
func (f folder) loadConfig(c *cli.Context, read func(string) ([]byte, error)) (config.Config, error) {
	in := config.Input{Sets: c.StringSlice("set"), Rules: rules.IDs()}
	candidates, err := f.configCandidates(c.String("config"))
	if err != nil {
		return config.Config{}, err
	}
	for _, file := range candidates {
		contents, err := read(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return config.Config{}, err
		}
		in.File = model.FileText(relative(f.abs, file), string(source.Decode(contents)))
		if dir := filepath.Dir(file); dir != f.abs && within(f.abs, dir) && f.gitRoot != "" && within(dir, f.gitRoot) {
			in.Below = relative(dir, f.abs)
		}
		break
	}
	return config.Load(in)
}

func (f folder) configCandidates(named string) ([]string, error) {
	if named != "" {
		abs, _, err := resolve(named)
		if abs == "" || err != nil {
			return nil, fmt.Errorf("--config: %s is not a file", named)
		}
		return []string{abs}, nil
	}
	var candidates []string
	for dir := f.abs; ; dir = filepath.Dir(dir) {
		file := filepath.Join(dir, config.FileName)
		if target, err := filepath.EvalSymlinks(file); err == nil && !within(target, dir) {
			return nil, fmt.Errorf("%s links to a file outside its folder; name that file with --config", file)
		}
		if candidates = append(candidates, file); f.gitRoot == "" || dir == f.gitRoot {
			return candidates, nil
		}
	}
}

// readRegular reads a file of poolcheck's own, but never a device or one beyond all reason.
func readRegular(file string) ([]byte, error) {
	const limit = 16 * source.MaxFileSize
	if info, err := os.Stat(file); err == nil && (!info.Mode().IsRegular() || info.Size() > limit) {
		return nil, fmt.Errorf("%s is not a regular file of at most %d MiB", file, limit>>20)
	}
	return os.ReadFile(file)
}

// located says where an error lies, as seen from the working directory.
func (f folder) located(err error) error {
	fault := (*model.Fault)(nil)
	if !errors.As(err, &fault) {
		switch {
		case !errors.Is(err, analyze.ErrNothingToCheck):
		case f.files != nil:
			return fmt.Errorf("%w, but only among the files that you named", err)
		case f.dir != ".":
			return fmt.Errorf("%s: %w", f.dir, err)
		}
		return err
	}
	message := strings.TrimSuffix(fault.Message+"; "+fault.Help, "; ")
	if !fault.At.Valid() {
		return errors.New(message)
	}
	at := (&report.Target{Dir: filepath.ToSlash(f.dir)}).Local(fault.At)
	return fmt.Errorf("%s:%d: %s", at, at.Column, message)
}

func commaSeparated(values []string) []string {
	var words []string
	for _, value := range values {
		words = append(words, strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	return words
}
