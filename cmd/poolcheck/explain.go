package main

import (
	"errors"
	"io"

	"github.com/urfave/cli/v2"

	"poolcheck/internal/config"
	"poolcheck/rules"
)

func explainCommand() *cli.Command {
	return &cli.Command{Name: "explain", Usage: "print a rule's page", ArgsUsage: "RULE", Action: explain}
}

func explain(c *cli.Context) error {
	if c.NArg() != 1 {
		return errors.New("explain takes one rule; poolcheck rules lists them")
	}
	for _, rule := range rules.All() {
		if string(rule.ID) == c.Args().First() {
			_, err := io.WriteString(c.App.Writer, rule.Page())
			return err
		}
	}
	return config.Unknown("rule", c.Args().First(), ruleIDs())
}
