package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"poolcheck/internal/model"
)

// describe writes plans as lines that tests can match, each starting with its plan's name.
func describe(plans []*model.Plan, unplaced model.Remarks) string {
	d := &description{}
	for _, plan := range plans {
		d.prefix = plan.Name + ": "
		d.line("%s plan, environment %q", plan.Platform, plan.Environment)
		for _, w := range plan.Workloads {
			d.workload(w)
		}
		for _, proxy := range plan.Proxies {
			for _, r := range proxy.Routes {
				name := fmt.Sprintf("%s %s → %v", r.Product, r.Path, r.Targets)
				d.line("%s timeout %s", name, timeAt(r.Timeout))
				d.line("%s keep-alive %s", name, timeAt(r.KeepAlive))
				d.line("%s attempts %s", name, countAt(r.Attempts))
				d.line("%s per target %s", name, countAt(r.PerTarget))
			}
		}
		for _, db := range plan.Databases {
			d.line("%s %s %s %d hosts %v", db.Provider, db.Name, db.Engine, db.Version.Major, db.Hosts)
			d.variables(db.Name, slices.Concat(db.Parameters, db.Env, db.RoleLimits))
			for _, conf := range db.Conf {
				d.line("%s conf %s", db.Name, textAt(conf))
			}
		}
		for _, p := range plan.Poolers {
			d.line("pooler %s → %s × %s", p.Name, p.Target, countAt(p.Instances))
			d.variables(p.Name, p.Parameters)
		}
		for _, host := range slices.Sorted(maps.Keys(plan.Aliases)) {
			d.line("%s is %s", host, plan.Aliases[host])
		}
		d.remarks(plan.Remarks)
	}
	d.prefix = ""
	d.remarks(unplaced)
	return d.String()
}

type description struct {
	strings.Builder
	prefix string
}

func (d *description) line(format string, args ...any) {
	d.WriteString(d.prefix + fmt.Sprintf(format, args...) + "\n")
}

func (d *description) workload(w *model.Workload) {
	d.line("%s runs %s by %s, also %v, batch %t, pod %q", w.Name, w.Image, w.DeployedBy, w.Aliases, w.Batch, w.Pod)
	d.line("%s steady %s", w.Name, countAt(w.Instances.Steady))
	d.line("%s peak %s", w.Name, countAt(w.Instances.Peak))
	var ports []struct{ published, target int }
	for _, port := range w.Ports {
		ports = append(ports, struct{ published, target int }{port.Published, port.Target})
	}
	d.line("%s ports %v hosts %v", w.Name, ports, w.Hosts)
	d.variables(w.Name, w.Env)
	for _, gap := range w.HiddenEnv {
		d.line("%s hidden: %s", w.Name, gap.Reason)
	}
	for _, m := range w.Mounts {
		d.line("%s mounts %s %s", w.Name, m.Target, textAt(m.Contents))
	}
	if w.Entrypoint != nil || w.Command != nil {
		d.line("%s starts %v %v", w.Name, w.Entrypoint, w.Command)
	}
	if p := w.Liveness; p != nil {
		d.line("%s liveness %s within %s", w.Name, textAt(p.Path), timeAt(p.Timeout))
	}
	if w.Cores.Known() {
		d.line("%s cores %d", w.Name, w.Cores.V)
	}
}

func (d *description) variables(of string, variables model.Variables) {
	for _, v := range variables {
		d.line("%s %s=%s, named at %s", of, v.Name, textAt(variables.Get(v.Name.String())), v.Name.Pos())
	}
}

func (d *description) remarks(r model.Remarks) {
	for _, gap := range r.Gaps {
		d.line("gap %s: %s", gap.At, gap.Reason)
	}
	for _, fault := range r.Faults {
		d.line("fault %s [%s]", fault, fault.Replacement)
	}
}

func at(value string, o model.Origin) string {
	switch {
	case !o.Known():
		return fmt.Sprintf("unknown (%s)", o.Note)
	case o.Kind == model.Default:
		return value + " default"
	}
	return fmt.Sprintf("%s %s %s:%d+%d", value, o.Kind, o.Pos, o.Pos.Column, o.Pos.Width)
}

func countAt(c model.Count) string   { return at(fmt.Sprint(c.V), c.Origin) }
func timeAt(d model.Duration) string { return at(model.FormatDuration(d.V), d.Origin) }
func textAt(t model.Text) string     { return at(fmt.Sprintf("%q", t), t.Origin()) }
