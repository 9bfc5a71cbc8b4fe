package jvmsource

import (
	"strings"
	"testing"

	"poolcheck/internal/model"
)

func TestAssigners(t *testing.T) {
	file, err := Parse(model.FileText("A.java", `class A {
		int size;
		A(int given) { this.size = given; }
		void adds() { if (more) { size += 1; } }
		void comments() { size /* of the pool */ = 2; }
		void sets() { setSize(3); }
		void later() { run(() -> { size = 4; }); }
		boolean compares() { return size == 5; }
		void reads() { int other = size; log("size = 6"); } // size = 7
	}`), false)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, method := range file.Classes[0].Assigners("size") {
		got = append(got, method.Name)
	}
	if want := "A adds comments sets later"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestADraftThatDeclaresAClassLasts(t *testing.T) {
	file, err := Parse(model.FileText("A.java", `class A {
		void plain() { call(); }
		void anonymous() { run(new Runnable() { public void run() { call(); } }); }
	}`), false)
	if err != nil {
		t.Fatal(err)
	}
	for _, method := range file.Classes[0].Methods {
		draft, _ := method.Draft(NewScratch())
		if lasts := draft == method.Body(); lasts != (method.Name == "anonymous") {
			t.Errorf("the draft of %s lasts: %t", method.Name, lasts)
		}
	}
}
