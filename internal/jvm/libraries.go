package jvm

import (
	"slices"

	"poolcheck/internal/model"
)

// Libraries is what a module's dependencies change about the meaning of its code.
type Libraries struct {
	Boot        bool
	Spring6     bool // or later, whose proxies also advise methods that are not public
	AspectJ     bool // without it Resilience4j's annotations are ignored
	MyBatis     bool
	DataJPA     bool
	DataJDBC    bool // or no Spring Data module at all that the build names
	Dynamic     bool // dynamic-datasource, whose pools the code selects by name
	OnlyJDKHTTP bool // none is likely to bring an HTTP library that RestClient would prefer, with timeouts of its own
	Modulith    bool // its events, which enable @Async
	Unseen      bool // the build has some that we cannot list
	MayServe    bool // one may answer requests with no handler in the code
}

// LibrariesOf reads a module's dependencies.
func LibrariesOf(m *model.Module) Libraries {
	uses := func(parts ...string) bool {
		return slices.ContainsFunc(m.Dependencies, func(d model.Dependency) bool { return !d.Excluded && model.ContainsAny(d.Artifact, parts...) })
	}
	return Libraries{
		Boot:    m.UsesBoot,
		Spring6: m.Boot.V.AtLeast(3, 0),
		AspectJ: m.Opaque || m.Has("spring-boot-starter-aop", "spring-boot-starter-aspectj", "aspectjweaver", "spring-aspects",
			"spring-boot-starter-data-jpa", "spring-boot-starter-integration", "spring-cloud-starter-sleuth"),
		MyBatis:     uses("mybatis"),
		DataJPA:     uses("data-jpa"),
		DataJDBC:    uses("data-jdbc") || !uses("-data-"),
		Dynamic:     uses("dynamic-datasource"),
		OnlyJDKHTTP: !m.Opaque && !uses("httpclient", "hc5", "jetty", "webflux", "reactor", "spring-cloud", "spring-ai", "azure"),
		Modulith:    uses("modulith-events", "modulith-starter-j"),
		Unseen:      m.Opaque,
		MayServe:    m.Opaque || uses("data-rest", "graphql"),
	}
}
