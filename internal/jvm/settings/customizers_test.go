package settings

import (
	"testing"

	"poolcheck/internal/model"
	"poolcheck/internal/source/sourcetest"
)

func TestJettysOwnThreadPool(t *testing.T) {
	for pool, want := range map[string]string{
		"new QueuedThreadPool(most, 10)": "maxThreads=${threads:40}",
		"new OtherPool(most)":            "threadPool=" + model.Hole,
	} {
		tree := sourcetest.Tree(t, `-- A.java --
class A { @Bean JettyServletWebServerFactory jetty(@Value("${threads:40}") int most) { f.setThreadPool(`+pool+`); } }`)
		setter := Read(tree, &model.Module{Dir: ".", Sources: []string{"."}}).Customizers[0].Setters[0]
		if got := setter.Name.String() + "=" + setter.Value.String(); got != want {
			t.Errorf("%s: got %q, want %q", pool, got, want)
		}
	}
}
