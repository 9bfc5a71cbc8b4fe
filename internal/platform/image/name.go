// Package image reads what a container image brings: variables, files, a command and a JDK.
package image

import "strings"

// Name splits an image reference into its lower-case repository, without registry or "library/",
// and its tag, which may be empty: "docker.io/bitnami/postgresql:17" gives "bitnami/postgresql", "17".
func Name(ref string) (repository, tag string) {
	repository, _, _ = strings.Cut(strings.TrimSpace(ref), "@")
	if colon := strings.LastIndexByte(repository, ':'); colon > strings.LastIndexByte(repository, '/') {
		repository, tag = repository[:colon], repository[colon+1:]
	}
	if host, rest, found := strings.Cut(repository, "/"); found && (strings.ContainsAny(host, ".:") || host == "localhost") {
		repository = rest
	}
	return strings.TrimPrefix(strings.ToLower(repository), "library/"), tag
}
