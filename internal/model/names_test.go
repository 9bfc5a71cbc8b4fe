package model

import (
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{"k8s/orderAPI-v2.yaml": "k8s order api v2 yaml", "--": "", "주문\xffApi": "주문 api"} {
		if got := strings.Join(Words(name), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestEnvironments(t *testing.T) {
	for name, want := range map[string]bool{"dev": true, "dev2": true, "e2e": true, "appLocal": true, "device": false, "staging": false, "latest": false} {
		if IsDevelopment(name) != want {
			t.Errorf("IsDevelopment(%q) is not %v", name, want)
		}
	}
	if got := strings.Join(Stages("deploy/products/stg/app-prod1.yml"), " "); got != "stg prod1" {
		t.Errorf("the stages are %q", got)
	}
}
