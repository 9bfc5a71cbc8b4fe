package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"poolcheck/internal/compare"
	"poolcheck/internal/config"
	"poolcheck/internal/model"
	"poolcheck/internal/report"
)

var checkFormats = []format{
	{"text", report.Text},
	{"json", report.JSON},
	{"sarif", report.SARIF},
	{"github", report.GitHub},
	{"gitlab", report.GitLab},
	{"markdown", report.Markdown},
	{"html", report.HTML},
}

// thresholds are the values of --fail-on, each at the index of its severity.
var thresholds = []string{model.Note: "note", model.Warning: "warning", model.Error: "error", model.Error + 1: "never"}

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:        "check",
		Usage:       "report findings (the default command)",
		ArgsUsage:   "[PATH...]",
		Description: "Each folder is checked as a repository. Files together form one deployment.",
		Flags: slices.Concat(outputFlags(checkFormats), []cli.Flag{
			&cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "show only the findings and the last line", DisableDefaultText: true},
			&cli.StringFlag{Name: "fail-on", Value: "error", Usage: "exit with 1 at or above `SEVERITY`: error, warning, note, never"},
			&cli.BoolFlag{Name: "fail-on-unchecked", Usage: "exit with 1 if a check could not be made", DisableDefaultText: true},
			&cli.StringFlag{Name: "since", Usage: "report only what is new or worse than at the git revision `REF`"},
			&cli.StringFlag{Name: "baseline", Usage: "report only what is new or worse than in `FILE`", TakesFile: true},
			&cli.StringFlag{Name: "write-baseline", Usage: "accept today's findings by writing them to `FILE`", TakesFile: true},
		}, analysisFlags()),
		Action: check,
	}
}

func check(c *cli.Context) error {
	threshold, err := failOn(c)
	if err != nil {
		return err
	}
	if c.String("write-baseline") != "" {
		return writeBaseline(c)
	}
	chosen, err := chooseOutputs(c, checkFormats)
	if err != nil {
		return err
	}
	r, err := analyzeChanges(c)
	if err != nil {
		return err
	}
	r.Notes = threshold == model.Note
	if err := chosen.write(c, r); err != nil {
		return err
	}
	for _, t := range r.Targets {
		fails := slices.ContainsFunc(t.Findings, func(f model.Finding) bool { return f.Severity >= threshold })
		if fails || c.Bool("fail-on-unchecked") && len(t.Unchecked) > 0 {
			return errFindings
		}
	}
	return nil
}

// failOn returns the mildest severity that fails the run. For "never" it is above them all.
func failOn(c *cli.Context) (model.Severity, error) {
	i := slices.Index(thresholds, c.String("fail-on"))
	if i < int(model.Note) {
		return 0, config.Unknown("--fail-on value", c.String("fail-on"), thresholds[model.Note:])
	}
	return model.Severity(i), nil
}

func writeBaseline(c *cli.Context) error {
	for _, other := range []string{"since", "baseline", "format", "output"} {
		if c.IsSet(other) {
			return fmt.Errorf("--write-baseline records every finding and writes no report, so it does not go with --%s", other)
		}
	}
	r, err := analyzePaths(c, c.Args().Slice(), analysis.run)
	if err != nil {
		return err
	}
	var entries []compare.Entry
	for _, t := range r.Targets {
		entries = append(entries, compare.Entries(r.Label(t), t.Findings)...)
	}
	var baseline strings.Builder
	if err := compare.WriteBaseline(&baseline, entries); err != nil {
		return err
	}
	file := c.String("write-baseline")
	if err := os.WriteFile(file, []byte(report.InertJSON(baseline.String())), 0o666); err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.App.Writer, "Wrote %s to %s.\n", model.Plural(len(entries), "finding"), report.Inert(file))
	return err
}
