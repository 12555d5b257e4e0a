"""The catalogue's settings, as an expression such as `tap.properties.properties.tls` reads them."""

from bicepvm.binding.symbols import Bindings
from bicepvm.catalog import settings
from bicepvm.ide import shapes
from bicepvm.ide.expectations import Expectations
from bicepvm.ide.shapes import Shape
from bicepvm.syntax import tree


def setting_read_by(
    access: tree.Access, bindings: Bindings, expectations: Expectations
) -> Shape | None:
    """None unless the access leads to a resource's settings, or to one that is known."""
    resource, steps = bindings.resource_at(access)
    if resource is None or resource.resource_type is None:
        return None
    steps = steps[1:] if resource.loop else steps
    keys = [_key(each) for each in steps]
    if keys[:2] != ["properties", "properties"]:
        return None
    written = resource.field("properties")
    siblings = (
        expectations.siblings(written)
        if isinstance(written, tree.ObjectLiteral)
        else shapes.no_siblings
    )
    root = settings.settings_of(resource.resource_type.settings, siblings("type"))
    shape = shapes.of_setting(root)
    for key in keys[2:]:
        shape = shape.item() if key is None else shape.member(key, shapes.no_siblings)
    return None if shape is shapes.ANYTHING else shape


def _key(step: tree.Step) -> str | None:
    """None for an index."""
    key = step.property_name
    return None if key is None else key.lower()
