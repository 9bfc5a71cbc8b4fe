package detect

import (
	"testing"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/walk"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/internal/source/sourcetest"
)

const twoHandlers = `-- src/A.java --
@RestController class A {
  JdbcTemplate jdbc;
  @PostMapping("/a") @Transactional public void a() throws Exception { jdbc.update("a"); Thread.sleep(5000); }
}
-- src/B.java --
@RestController class B {
  JdbcTemplate jdbc;
  @PostMapping("/b") @Transactional public void b() throws Exception { jdbc.update("b"); Thread.sleep(5000); }
}
`

func TestAStoppedOrFocusedWalkServesNoOther(t *testing.T) {
	tree, err := source.Open(sourcetest.Files(twoHandlers), nil)
	if err != nil {
		t.Fatal(err)
	}
	program := jvm.Read(tree, &model.Module{Dir: ".", Sources: []string{"src"}, UsesBoot: true})
	stop := make(chan struct{})
	close(stop)
	for _, c := range []struct {
		extent model.Extent
		want   int
	}{
		{model.Extent{Stop: stop}, 0},
		{model.Extent{Focus: &model.Focus{Files: []string{"src/A.java"}}}, 1},
		{model.Extent{Focus: &model.Focus{Files: []string{"src/A.java"}, Callers: map[string]bool{"B.b": true}}}, 2},
		{model.Extent{}, 2},
	} {
		facts := Analyze(program, Launch{Launch: walk.Launch{Pools: 1}}, noSettings{}, nil, c.extent)
		if len(facts.RemoteCalls) != c.want {
			t.Errorf("%+v finds %d remote calls, want %d", c.extent, len(facts.RemoteCalls), c.want)
		}
	}
}
