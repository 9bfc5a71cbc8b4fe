package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"poolcheck/internal/report"
)

var showFormats = []format{
	{"json", report.FactsJSON},
}

func showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "show the numbers that were read, and where each comes from",
		ArgsUsage: "[PATH...]",
		Flags:     slices.Concat(outputFlags(showFormats), analysisFlags()),
		Action:    show,
	}
}

func show(c *cli.Context) error {
	chosen, err := chooseOutputs(c, showFormats)
	if err != nil {
		return err
	}
	r, err := analyzePaths(c, c.Args().Slice(), analysis.run)
	if err != nil {
		return err
	}
	return chosen.write(c, r)
}
