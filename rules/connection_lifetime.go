package rules

import (
	"fmt"
	"time"

	"poolcheck/internal/capacity"
	"poolcheck/internal/model"
)

var connectionLifetime = Rule{
	ID: "connection-lifetime", Severity: model.Warning,
	Summary:  "a database, pooler or network that cuts idle connections before the pool retires or pings them",
	yieldsTo: []model.RuleID{invalidSetting.ID},
	service: func(c scope) {
		for _, pool := range c.service.Pools {
			c.checkLifetime(pool)
		}
	},
}

// lateCut is RDS Proxy's default, which ties with HikariCP's default lifetime.
const lateCut = 30 * time.Minute

func (c scope) checkLifetime(pool *model.Pool) {
	cut, idle := capacity.IdleCut(pool), capacity.LongestIdle(pool)
	// A pool that tests its connections takes a cut after hours of silence in its stride, and a default one that comes late.
	if !model.Finite(cut.Duration) || !idle.Known() || idle.V < cut.V || pool.Validates && (cut.V > time.Hour || !cut.Written() && cut.V >= lateCut) {
		return
	}
	f := model.Finding{
		Severity: model.Warning, At: place(pool.MaxLifetime.Pos, pool.At), Subject: pool.Name, Measure: excess(idle.V, cut.V),
		Message:     fmt.Sprintf("%s closes idle connections after %s, but the pool leaves them silent %s", cut.Who, span(cut.V), forHowLong(idle)),
		Rows:        []model.Row{c.timeRow(cut.Who+" cuts after", "database.idle-timeout", cut.Duration)},
		Consequence: "After a quiet spell the pool lends dead connections, and the requests that get them fail.",
		Help:        fmt.Sprintf("raise %s well over 30 s; no pool can retire connections so quickly", cut.Key),
	}
	if pool.MaxLifetime.Known() {
		f.Rows = append(f.Rows, c.timeRow("pool retires after", "pool.max-lifetime", pool.MaxLifetime))
	}
	if model.Finite(pool.KeepAlive) {
		f.Rows = append(f.Rows, c.timeRow("pool pings every", "pool.keep-alive", pool.KeepAlive))
	}
	if pool.Validates {
		f.Consequence = "After a quiet spell the pool is full of dead connections, and requests wait while it finds and replaces them one by one."
	}
	if lifetime, found := capacity.AdvisedLifetime(cut.V); found {
		f.Help = set(pool.MaxLifetime.Origin, "the pool's connection lifetime", lifetime)
	}
	c.reportCause(cause{"idle", firstWritten(pool.MaxLifetime.Origin, cut.Origin)}, f)
}

func forHowLong(d model.Duration) string {
	if d.V == model.Forever {
		return "for ever"
	}
	return "for " + span(d.V)
}
