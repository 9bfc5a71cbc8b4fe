package environment_test

import (
	"testing"

	"poolcheck/internal/model"
	"poolcheck/internal/source/sourcetest"
	"poolcheck/internal/spring/environment"
)

func TestSmoke(t *testing.T) {
	tree := sourcetest.Tree(t, `
-- r/application.yml --
spring:
  config.import: x.yml
  profiles.active: p
a.b-c: ${POOL:10}
v: @x@
-- r/application-p.properties --
d=3s
-- r/x.yml --
e: 030
`)
	m := &model.Module{Dir: ".", Resources: []string{"r"}}
	e := environment.Load(tree, m, environment.Launch{})
	t.Log(e.Int("a.b-c"), e.Millis("d"), e.Int("e"), e.Files, e.Profiles, e.Faults, e.Block("spring.x"), environment.Profiles(tree, m))
}
