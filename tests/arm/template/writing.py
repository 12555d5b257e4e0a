"""Short ways to write templates."""

SINK = "Contoso.Logs/sinks"
NESTED = "Microsoft.Resources/deployments"


def resource(name, kind=SINK, **more):
    return {"type": kind, "apiVersion": "2026-01-01", "name": name, **more}


def template(*resources, **sections):
    return {"resources": list(resources), **sections}


def symbolic(resources, **sections):
    return {"languageVersion": "2.0", "resources": resources, **sections}


def output(value, kind="object"):
    return {"outputs": {"it": {"type": kind, "value": value}}}


def loop(name, count, item):
    return {"name": name, "count": count, "input": item}


def nested(name, inner, scope="inner", parameters=None, **more):
    values = {key: {"value": each} for key, each in (parameters or {}).items()}
    properties = {
        "mode": "Incremental",
        "expressionEvaluationOptions": {"scope": scope},
        "template": inner,
        "parameters": values,
    }
    return resource(name, NESTED, properties=properties, **more)


def created(deployment):
    """The last segment of each resource's id, in the order of deployment."""
    assert deployment["provisioningState"] == "Succeeded", deployment["error"]
    return [each["id"].rpartition("/")[2] for each in deployment["outputResources"]]
