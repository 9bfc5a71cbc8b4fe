package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"poolcheck/internal/report"
)

var showFormats = []format{
	{"text", report.Show},
	{"json", report.FactsJSON},
	{"html", report.HTML},
}

func showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "draw each database's budget, and each request's path and timeouts",
		ArgsUsage: "[PATH...]",
		Flags:     slices.Concat(outputFlags(showFormats), viewFlags()),
		Action:    show,
	}
}

func show(c *cli.Context) error {
	chosen, err := chooseOutputs(c, showFormats)
	if err != nil {
		return err
	}
	r, err := analyzeServices(c, c.Args().Slice())
	if err != nil {
		return err
	}
	return chosen.write(c, r)
}
