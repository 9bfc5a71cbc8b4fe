package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"poolcheck/internal/analyze"
	"poolcheck/internal/compare"
	"poolcheck/internal/config"
	"poolcheck/internal/gitfs"
	"poolcheck/internal/model"
	"poolcheck/internal/report"
	"poolcheck/internal/source"
)

// runSince analyses the folder, and then the revision that --since names, if any.
func (a analysis) runSince(c *cli.Context) (*report.Target, *analyze.Result, error) {
	revision := c.String("since")
	if revision == "" {
		target, err := a.run()
		return target, nil, err
	} else if a.gitRoot == "" {
		return nil, nil, fmt.Errorf("--since: %s is not in a git repository", a.abs)
	}
	files, err := gitfs.Open(a.abs, revision)
	if err != nil {
		return nil, nil, fmt.Errorf("--since: %w", err)
	}
	target, err := a.run()
	if err != nil {
		return nil, nil, err
	}
	before, err := a.runAt(c, files, target.Tree)
	if err = errors.Join(err, files.Close()); err != nil {
		return nil, nil, fmt.Errorf("--since: %w", err)
	}
	return target, before, nil
}

// runAt analyses the folder as it was, with the poolcheck.toml of that time.
func (a analysis) runAt(c *cli.Context, files *gitfs.FS, today *source.Tree) (*analyze.Result, error) {
	options := a.options
	// Where the old file is not valid, as when this very change mends it, today's stands in.
	if old, err := a.loadConfig(c, func(file string) ([]byte, error) {
		if !within(file, a.gitRoot) {
			return readRegular(file)
		}
		return files.ReadNear(relative(a.abs, file))
	}); err == nil {
		options.Config = old
	}
	options.Config.Wider = true
	tree, err := analyze.Open(files, options)
	if err != nil {
		return nil, err
	}
	tree.Inherit(today, files.Changed())
	result, err := analyze.RunTree(tree, options)
	// There was nothing then, or not yet what --env or --set name: all of today's findings are new.
	if fault := (*model.Fault)(nil); errors.Is(err, analyze.ErrNothingToCheck) || errors.Is(err, config.ErrUnknown) || errors.As(err, &fault) {
		return &analyze.Result{}, nil
	}
	return result, err
}

// readBaseline returns the entries of --baseline.
func readBaseline(file string) ([]compare.Entry, error) {
	if file == "" {
		return nil, nil
	}
	contents, err := readRegular(file)
	if err != nil {
		return nil, fmt.Errorf("--baseline: %w", err)
	}
	return compare.ReadBaseline(file, contents)
}

// analyzeChanges returns a report that keeps only what is new or worse than --baseline and --since.
func analyzeChanges(c *cli.Context) (*report.Report, error) {
	accepted, err := readBaseline(c.String("baseline"))
	if err != nil {
		return nil, err
	}
	earlier := map[*report.Target]*analyze.Result{}
	r, err := analyzePaths(c, c.Args().Slice(), func(a analysis) (*report.Target, error) {
		target, before, err := a.runSince(c)
		earlier[target] = before
		return target, err
	})
	if err != nil {
		return nil, err
	}
	for _, t := range r.Targets {
		all := t.Findings
		if before := earlier[t]; before != nil {
			fresh, outcome := compare.Since(c.String("since"), before, t.Result)
			t.Findings, t.Outcomes = fresh, append(t.Outcomes, outcome)
		}
		if file := c.String("baseline"); file != "" {
			own := slices.DeleteFunc(slices.Clone(accepted), func(e compare.Entry) bool { return e.Path != r.Label(t) })
			fresh, outcome := compare.Subtract(t.Findings, own)
			_, overall := compare.Subtract(all, own) // what --since has hidden is not gone
			outcome.Against, outcome.Gone = file, overall.Gone
			t.Findings, t.Outcomes = fresh, append(t.Outcomes, outcome)
		}
	}
	return r, nil
}
