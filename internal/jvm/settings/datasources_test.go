package settings

import (
	"testing"

	"poolcheck/internal/model"
	"poolcheck/internal/source/sourcetest"
)

func TestAComponentThatIsADataSource(t *testing.T) {
	for code, want := range map[string]int{
		`@Component @Primary class Tenants extends AbstractRoutingDataSource {}`: 1,
		`class Tenants extends AbstractRoutingDataSource {}`:                     0,
		`@Component class Tenants { DataSource source; }`:                        0,
	} {
		found := Read(sourcetest.Tree(t, "-- Tenants.java --\n"+code), &model.Module{Dir: ".", Sources: []string{"."}}).DataSources
		if len(found) != want || want > 0 && (!found[0].Wrapper || found[0].Name != "tenants") {
			t.Errorf("%s: got %v", code, found)
		}
	}
}
