# The one check of poolcheck's that conftest is asked to make: a pool wait against its ingress's timeout.
package main

contents[entry.path] := entry.contents if {
	some entry in input
	startswith(entry.path, "services/")
}

deny contains sprintf("%s waits longer than its ingress", [folder]) if {
	some path, ingress in contents
	endswith(path, "/deploy/ingress.yaml")
	folder := trim_suffix(path, "/deploy/ingress.yaml")
	settings := contents[concat("/", [folder, "src/main/resources/application-prod.yml"])]
	seconds := to_number(ingress.metadata.annotations["nginx.ingress.kubernetes.io/proxy-read-timeout"])
	settings.spring.datasource.hikari["connection-timeout"] >= seconds * 1000
}
