package model

// Address is a host and port. Host is lower-case, and empty or with a Hole where it is not known.
type Address struct {
	Host string
	Port int // 0 where it is not known
}

// Proxy is a load balancer, ingress, reverse proxy or gateway.
type Proxy struct {
	Product   string // "nginx", "ALB", "Spring Cloud Gateway"
	At        Pos
	Namespace string
	Hosts     []string // names under which another proxy reaches it; a workload's are added by linking
	Files     []string // the configuration files that it loaded
	Routes    []*Route

	Remarks
}

// Route is what a proxy does with the requests that match one of its rules.
type Route struct {
	Product string // as in Proxy
	At      Pos
	Path    string // the prefix or pattern that it matches; "/" for the catch-all
	Targets []Address

	Timeout   Duration // how long it waits for the answer; Forever where it sets no limit
	KeepAlive Duration // how long it keeps an idle connection to a target; unknown where it reuses none
	PerTarget Count    // the most requests at once that it sends to one target
	Attempts  Count    // tries of one request that timed out, the first included; Unlimited: once on each target
}

// Path is a way by which requests reach a service.
type Path struct {
	Hops []*Route // from the client inwards
}
