package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"poolcheck/internal/analyze"
	"poolcheck/internal/config"
	"poolcheck/internal/model"
	"poolcheck/internal/report"
	"poolcheck/internal/report/picture"
	"poolcheck/internal/report/sizing"
)

func sizeCommand() *cli.Command {
	const declared = "the repository's"
	return &cli.Command{
		Name:        "size",
		Usage:       "work out the connections, threads and instances for a load",
		ArgsUsage:   "[PATH...]",
		Description: "What no option gives comes from the repository and its poolcheck.toml, if there is one.",
		Flags: slices.Concat([]cli.Flag{
			&cli.Float64Flag{Name: "rps", Usage: "`N` requests a second reach all instances together", DefaultText: declared},
			&cli.StringFlag{Name: "hold", Usage: "a request holds its connection for `TIME`, such as 20ms", DefaultText: declared},
			&cli.StringFlag{Name: "request-time", Usage: "a whole request takes `TIME`", DefaultText: declared},
			&cli.IntFlag{Name: "pool", Usage: "each instance has a pool of `N` connections", DefaultText: declared},
			&cli.IntFlag{Name: "instances", Usage: "`N` instances run", DefaultText: declared},
			&cli.IntFlag{Name: "db-cores", Usage: "the database has `N` cores", DefaultText: declared},
			&cli.IntFlag{Name: "spindles", Value: 1, Usage: "the database has `N` disks that it waits for"},
		}, textFlags(), viewFlags()),
		Action: size,
	}
}

func size(c *cli.Context) error {
	given, err := givenSizes(c)
	if err != nil {
		return err
	}
	r, err := analyzeServices(c, c.Args().Slice())
	if errors.Is(err, analyze.ErrNothingToCheck) && c.NArg() == 0 {
		r, err = &report.Report{Targets: []*report.Target{{Result: sizing.Alone()}}}, nil
	}
	if err != nil {
		return err
	}
	sheets := sizing.Of(r.Inputs(), given)
	if len(sheets) == 0 {
		return picture.ErrNoPool
	}
	r.Color = colored(c, true)
	return report.Sizes(c.App.Writer, r, sheets)
}

func givenSizes(c *cli.Context) (sizing.Given, error) {
	var errs []error
	// origin is that of a flag's value, which must lie above 0 and within reason.
	origin := func(flag string, value float64) model.Origin {
		if !c.IsSet(flag) {
			return model.Origin{}
		} else if !(value > 0 && value <= config.MaxCount) {
			errs = append(errs, fmt.Errorf("--%s must be above 0, and at most %d", flag, config.MaxCount))
		}
		return model.Origin{Kind: model.Declared, Note: "--" + flag}
	}
	count := func(flag string) model.Count {
		return model.Count{V: c.Int(flag), Origin: origin(flag, float64(c.Int(flag)))}
	}
	span := func(flag string) model.Duration {
		d, valid := config.ParseTime(c.String(flag))
		if c.IsSet(flag) && !valid {
			errs = append(errs, fmt.Errorf("--%s must be %s", flag, config.ValidTime))
			return model.Duration{}
		}
		return model.Duration{V: d, Origin: origin(flag, d.Seconds())}
	}
	rate := model.Value[float64]{V: c.Float64("rps"), Origin: origin("rps", c.Float64("rps"))}
	given := sizing.Given{
		Load: model.Load{RequestsPerSecond: rate, HoldTime: span("hold"), RequestTime: span("request-time")},
		Pool: count("pool"), Instances: count("instances"), Cores: count("db-cores"), Spindles: c.Int("spindles"),
	}
	if given.Spindles != 0 {
		count("spindles")
	}
	return given, errors.Join(errs...)
}
