package main

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"poolcheck/rules"
)

func rulesCommand() *cli.Command {
	return &cli.Command{Name: "rules", Usage: "list the rules", Action: listRules}
}

func listRules(c *cli.Context) error {
	if c.NArg() > 0 {
		return errors.New("rules takes no arguments; to check a folder of that name, write ./rules")
	}
	table := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	for _, rule := range rules.All() {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, rule.Severity, rule.Summary) // Flush reports a failure
	}
	return table.Flush()
}
