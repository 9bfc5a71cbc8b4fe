package kubernetes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"poolcheck/internal/model"
	"poolcheck/parsers/yamldoc"
)

const nginxPrefix = "nginx.ingress.kubernetes.io/"

// ConfiguresIngressNginx reports whether the object is the ConfigMap of the ingress-nginx controller.
func (o Object) ConfiguresIngressNginx() bool {
	if o.Kind() != "ConfigMap" {
		return false
	}
	name := o.Name()
	return strings.HasSuffix(name, "ingress-nginx-controller") || strings.HasSuffix(name, "nginx-ingress-controller") ||
		name == "nginx-load-balancer-conf" || name == "nginx-configuration" && strings.Contains(o.Namespace(), "ingress")
}

// nginxSettings are those of the controller, which an Ingress may override in part.
type nginxSettings struct {
	readTimeout, tries, keepAlive, keptConnections model.Count
	retryOn                                        model.Text
}

func (r *reader) nginxController() *nginxSettings {
	if r.nginx == nil {
		data := r.find("ConfigMap", "", nginxConfigName).Get("data")
		read := func(key string) model.Count { return r.nginxNumber(data.Get(key), key) }
		r.nginx = &nginxSettings{
			readTimeout:     read("proxy-read-timeout"),
			tries:           read("proxy-next-upstream-tries"),
			keepAlive:       read("upstream-keepalive-timeout"),
			keptConnections: read("upstream-keepalive-connections"),
			retryOn:         data.Text("proxy-next-upstream"),
		}
	}
	return r.nginx
}

func (r *reader) nginxRoute(o Object) model.Route {
	controller := r.nginxController()
	annotated := func(key string) model.Count {
		return r.nginxNumber(o.Get("metadata", "annotations", nginxPrefix+key), nginxPrefix+key)
	}
	resolve := func(own, shared model.Count, key string, fallback int) model.Count {
		switch {
		case own.Key != "":
			return own
		case shared.Key != "":
			return shared
		}
		return model.DefaultOf(fallback, ingressNginx, key, o.At())
	}
	annotated("proxy-send-timeout") // these two bound no wait for an answer, but a unit voids them too
	annotated("proxy-connect-timeout")
	route := model.Route{
		Product:  ingressNginx,
		Timeout:  seconds(resolve(annotated("proxy-read-timeout"), controller.readTimeout, nginxPrefix+"proxy-read-timeout", 60)),
		Attempts: resolve(annotated("proxy-next-upstream-tries"), controller.tries, nginxPrefix+"proxy-next-upstream-tries", 3),
	}
	if kept := controller.keptConnections; !kept.Known() || kept.V > 0 {
		route.KeepAlive = seconds(resolve(model.Count{}, controller.keepAlive, "upstream-keepalive-timeout", 60))
	}
	retryOn := o.annotation(nginxPrefix + "proxy-next-upstream")
	if !retryOn.Present() {
		retryOn = controller.retryOn
	}
	if retryOn.Known() && !slices.Contains(strings.Fields(retryOn.String()), "timeout") {
		route.Attempts = model.From(1, retryOn, nginxPrefix+"proxy-next-upstream")
	} else if route.Attempts.Known() && route.Attempts.V == 0 {
		route.Attempts.V = model.Unlimited
	}
	return route
}

// nginxNumber reads a setting that must be a bare number. Its Key is empty where ingress-nginx sees none.
func (r *reader) nginxNumber(node *yamldoc.Node, key string) model.Count {
	text := scalar(node, key)
	if text.Len() == 0 {
		return model.Count{}
	}
	d, err := time.ParseDuration(text.String())
	if err != nil || text.String() == "0" {
		return countOf(text, key)
	}
	fault := &model.Fault{
		Kind: model.Mistaken, At: text.Pos(), Key: key,
		Message: fmt.Sprintf("ingress-nginx drops %s: %s, since it takes only a bare number", strings.TrimPrefix(key, nginxPrefix), text),
		Help:    "write whole seconds with no unit, in quotes",
	}
	if d >= time.Second && d%time.Second == 0 {
		fault.Replacement = strconv.Itoa(int(d / time.Second))
		fault.Help = fmt.Sprintf("write %q", fault.Replacement)
		if !node.Quoted { // a cluster refuses a number where it wants a string
			fault.Replacement = strconv.Quote(fault.Replacement)
		}
	}
	r.Plan.Faults = append(r.Plan.Faults, fault)
	return model.Count{}
}
