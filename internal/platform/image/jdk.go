package image

import (
	"slices"
	"strconv"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/shell"
)

// jdkWords stand before a JDK's version in the names of images, tags and packages.
var jdkWords = []string{"jdk", "jre", "temurin", "corretto", "semeru", "sapmachine", "dragonwell", "graal", "java"}

// jdkOf reads "eclipse-temurin:21-jre", "tomcat:10.1-jdk17" or "distroless/java21-debian12".
func jdkOf(ref model.Text) model.Count {
	parsed := Parse(ref)
	name, tag := parsed.Name, parsed.Tag
	major := versionAfterWord(name)
	if isRuntime := name == "java" || model.ContainsAny(name, jdkWords[:len(jdkWords)-1]...); isRuntime && major == 0 {
		major = leadingMajor(strings.TrimLeft(tag, "abcdefghijklmnopqrstuvwxyz-"))
	}
	if major == 0 {
		major = versionAfterWord(tag)
	}
	if major == 0 {
		return model.Count{}
	}
	// The registry may be unknown, which leaves the version known.
	withoutRegistry := ref.From(strings.LastIndexByte(ref.String(), '/') + 1)
	known, _, _ := withoutRegistry.Cut(model.Hole)
	return model.From(major, known, "runtime JDK")
}

// installedJDK reads `apk add openjdk21-jre` and the like.
func installedJDK(c shell.Command) model.Count {
	if slices.Contains([]string{"apk", "apt", "apt-get", "yum", "dnf", "microdnf"}, c.Program()) {
		for _, word := range c.Words[1:] {
			if major := versionAfterWord(word.String()); major > 0 {
				return model.From(major, word, "runtime JDK")
			}
		}
	}
	return model.Count{}
}

func versionAfterWord(name string) int {
	for _, word := range jdkWords {
		if _, rest, found := strings.Cut(name, word); found {
			if major := leadingMajor(strings.TrimPrefix(rest, "-")); major > 0 {
				return major
			}
		}
	}
	return 0
}

// leadingMajor reads "21.0.2", "8u392" or "1.8"; anything that no JDK is numbered gives 0.
func leadingMajor(version string) int {
	version = strings.TrimPrefix(version, "1.")
	major, _ := strconv.Atoi(version[:len(version)-len(strings.TrimLeft(version, "0123456789"))])
	if major < 7 || major > 60 {
		return 0
	}
	return major
}
