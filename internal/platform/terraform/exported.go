package terraform

import (
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/platform/aws"
)

// handles lists, for the resources that we link, the attributes besides id and arn by which others
// refer to them. Each evaluates to the resource's id, since AWS only chooses the real value later.
func handles(kind string) (attributes []string, linked bool) {
	switch kind {
	case "aws_lb", "aws_alb":
		return []string{"dns_name"}, true
	case "aws_ecs_task_definition":
		return []string{"arn_without_revision", "family"}, true
	case "aws_db_instance":
		return []string{"address", "identifier"}, true
	case "aws_rds_cluster":
		return []string{"endpoint", "cluster_identifier"}, true
	case "aws_rds_cluster_instance":
		return []string{"endpoint", "identifier"}, true
	case "aws_db_proxy":
		return []string{"endpoint", "name"}, true
	case "aws_instance":
		return []string{"private_ip", "private_dns"}, true
	case "aws_ecs_service", "aws_db_parameter_group", "aws_rds_cluster_parameter_group", "aws_autoscaling_group":
		return []string{"name"}, true
	}
	return nil, slices.Contains([]string{
		"aws_lb_listener", "aws_alb_listener", "aws_lb_target_group", "aws_alb_target_group", "aws_ssm_parameter",
		"aws_secretsmanager_secret", "aws_launch_template", "aws_launch_configuration",
		"aws_service_discovery_service", "aws_service_discovery_private_dns_namespace",
	}, kind)
}

// exported is an attribute as other blocks see it.
func (i *instance) exported(name string) value {
	if i.block.Type == "module" {
		return i.output(name)
	}
	if v, found := i.derived(name); found {
		return v
	}
	kind := i.block.Labels[0]
	if i.block.Type == "data" {
		return i.lookedUp(kind, name)
	}
	if attributes, linked := handles(kind); linked && (name == "id" || name == "arn" || slices.Contains(attributes, name)) {
		return i.symbol(i.id())
	}
	if stated := i.get(name); stated.kind != null {
		return stated
	}
	return unknownAt(i.at(), kind+"."+i.block.name()+"."+name+" is known only once Terraform has run")
}

func (i *instance) symbol(s string) value {
	return stringOf(model.TextAt(s, model.Origin{Kind: model.Stated, Pos: i.at()}))
}

// derived holds the attributes that are made of others, for resources and data sources alike.
func (i *instance) derived(name string) (value, bool) {
	concat := func(parts ...value) (value, bool) { return i.join(parts, model.Literal("")), true }
	switch i.block.Labels[0] + "." + name {
	case "template_file.rendered":
		return i.render(i.get("template"), i.variables()), true
	case "aws_ecr_repository.repository_url":
		return concat(i.symbol(aws.Registry), i.get("name"))
	case "aws_ecr_image.image_uri":
		return concat(i.symbol(aws.Registry), i.get("repository_name"), literal("@"), unknownAt(i.at(), "ECR chooses the image's digest"))
	case "aws_db_instance.port", "aws_rds_cluster.port", "aws_rds_cluster_instance.port":
		return stringOf(aws.Port(i.first("port"), i.first("engine"))), true
	case "aws_db_instance.endpoint":
		return concat(i.exported("address"), literal(":"), i.exported("port"))
	case "aws_rds_cluster.reader_endpoint":
		return concat(i.symbol(aws.ReaderHost("")), i.exported("endpoint"))
	case "aws_secretsmanager_secret_version.arn", "aws_secretsmanager_secret_version.secret_arn":
		return i.get("secret_id"), true
	case "aws_route53_record.fqdn":
		return i.get("name"), true
	}
	return value{}, false
}

// variables of a template_file, which old configurations write as a block.
func (i *instance) variables() value {
	for _, nested := range i.block.Body.Blocks {
		if nested.Type == "vars" {
			var entries []entry
			for name, attribute := range nested.Body.Attributes {
				entries = append(entries, entry{model.Literal(name), i.eval(attribute.Expr)})
			}
			return objectOf(entries...)
		}
	}
	return i.get("vars")
}

// lookedUp is an attribute of a data source. Only those that name something we may have read are known.
func (i *instance) lookedUp(kind, name string) value {
	var identifier value
	switch kind + "." + name {
	case "aws_ecs_task_definition.arn", "aws_ecs_task_definition.id", "aws_ecs_task_definition.family":
		return i.get("task_definition")
	case "aws_ssm_parameter.arn", "aws_ssm_parameter.name":
		return i.get("name")
	case "aws_rds_engine_version.engine", "aws_rds_engine_version.version", "aws_rds_orderable_db_instance.engine":
		if stated := i.get(name); stated.kind != null {
			return stated
		}
	case "aws_db_instance.address":
		identifier = i.get("db_instance_identifier")
	case "aws_rds_cluster.endpoint":
		identifier = i.get("cluster_identifier")
	}
	if identifier.isExact() {
		host := identifier.text.String()
		if !strings.Contains(host, kind+".") { // not already the id of a resource here
			host = aws.IdentifiedHost(host)
		}
		return i.symbol(host)
	}
	return unknownAt(i.at(), "the data source "+kind+"."+i.block.name()+" is read from the cloud account")
}
