package main

import (
	"errors"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"poolcheck/internal/analyze"
	"poolcheck/internal/config"
	"poolcheck/internal/report"
	"poolcheck/internal/report/setting"
	"poolcheck/rules"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "print a rule's page, or how a setting got its value",
		ArgsUsage: "RULE | KEY [PATH...]",
		Flags:     slices.Concat(textFlags(), viewFlags()),
		Action:    explain,
	}
}

func explain(c *cli.Context) error {
	if c.NArg() == 0 {
		return errors.New("explain takes a rule or a setting's key; poolcheck rules lists the rules")
	}
	for _, rule := range rules.All() {
		if string(rule.ID) == c.Args().First() {
			_, err := io.WriteString(c.App.Writer, rule.Page())
			return err
		}
	}
	return explainKey(c, c.Args().First(), c.Args().Tail())
}

func explainKey(c *cli.Context, key string, paths []string) error {
	r, err := analyzeServices(c, paths)
	if errors.Is(err, analyze.ErrNothingToCheck) && len(paths) == 0 {
		r, err = &report.Report{}, nil // outside a repository, the tables still say what a key means
	}
	if err != nil {
		return err
	}
	index := setting.NewIndex(r.Inputs())
	stories := index.Explain(key)
	if len(stories) == 0 {
		return config.Unknown("rule or key", key, append(index.Keys(), config.Strings(rules.IDs())...))
	}
	r.Color = colored(c, true)
	return report.Settings(c.App.Writer, r, stories)
}
