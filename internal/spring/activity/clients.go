package activity

import (
	"slices"
	"time"

	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/lower"
	"poolcheck/internal/jvm/walk"
	"poolcheck/internal/model"
	"poolcheck/internal/spring/environment"
	"poolcheck/internal/spring/keys"
)

const feignReadTimeout = time.Minute

func (b *binder) bindRemoteCalls(calls []*walk.RemoteCall) {
	for _, call := range calls {
		b.service.Activity.RemoteCalls = append(b.service.Activity.RemoteCalls, model.RemoteCall{
			At: call.At(), What: call.Client.What, Timeout: b.timeout(call.Client), OpenInView: call.OpenInView, Chain: call.Chain,
			Entries: b.entries(call.Entries),
		})
	}
}

// timeout is how long a client waits for an answer.
func (b *binder) timeout(client *flow.Client) model.Duration {
	switch client.Kind {
	case flow.BareClient:
		return model.DefaultOf(model.Forever, "JDK", "", client.At)
	case flow.BootClient:
		return b.httpTimeout()
	case flow.BootMail:
		return b.mailTimeout()
	case flow.Feign:
		return b.feignTimeout(client.Name)
	}
	return model.Duration{}
}

// httpTimeout is unknown where it is not set, since then it depends on which HTTP library Boot finds.
func (b *binder) httpTimeout() model.Duration {
	switch version := b.service.Module.Boot.V; {
	case version.AtLeast(4, 0):
		return b.env.Duration("spring.http.clients.read-timeout", time.Millisecond)
	case version.AtLeast(3, 4):
		return b.env.Duration("spring.http.client.read-timeout", time.Millisecond)
	}
	return model.Duration{}
}

func (b *binder) mailTimeout() model.Duration {
	key := b.firstSet("spring.mail.properties.mail.smtp.timeout", "spring.mail.properties.mail.smtps.timeout")
	if !b.env.Has(key) {
		return environment.Default(b.env, model.Forever, "JavaMail", key)
	}
	timeout := b.millis(b.env.Get(key), key)
	if timeout.Known() && timeout.V <= 0 {
		timeout.V = model.Forever
	}
	return timeout
}

func (b *binder) feignTimeout(name model.Text) model.Duration {
	prefix := keys.FeignPrefix(b.service.Module.Boot.V) + "."
	resolved, _ := b.resolve(name, "")
	key := b.firstSet(prefix+resolved.String()+".read-timeout", prefix+"default.read-timeout")
	timeout := orDefault(b, b.env.Millis(key), feignReadTimeout, "Feign", key)
	if timeout.Known() && timeout.V == 0 {
		timeout.V = model.Forever
	}
	return timeout
}

// retryingFeignPrefix returns the prefix of the Feign clients' settings if any of them names Feign's Retryer, else "".
func (b *binder) retryingFeignPrefix() string {
	prefix := keys.FeignPrefix(b.service.Module.Boot.V)
	for _, client := range b.env.Children(prefix) {
		if slices.Contains(lower.FeignRetryers, b.env.Get(prefix+"."+client+".retryer").String()) {
			return prefix
		}
	}
	return ""
}
