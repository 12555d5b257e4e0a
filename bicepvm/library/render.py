"""The public function that renders a template."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bicepvm.analysis.view import View, shown
from bicepvm.check.codes import config_finder
from bicepvm.check.environments import check_as_deployed
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.library.check import PathLike, sources_of
from bicepvm.model.plain import Plain
from bicepvm.project.template_files import TemplateFiles


class Rendering(NamedTuple):
    """Each resource as it would be deployed, and the outputs, without secrets."""

    resources: list[Plain]
    outputs: Plain
    diagnostics: list[Diagnostic]

    def to_json(self) -> dict[str, object]:
        found = [each.to_json() for each in self.diagnostics]
        return {
            "version": 1,
            "diagnostics": found,
            "outputs": self.outputs,
            "resources": self.resources,
        }


def render_template(
    path: PathLike,
    *,
    parameters: Mapping[str, object] | None = None,
    parameter_files: Sequence[PathLike] = (),
    environment: str | None = None,
) -> Rendering:
    """What a tenant would get. Raises `TemplateError` if the backend would refuse the template."""
    return render_with_sources(path, environment, sources_of(parameters, parameter_files))


def render_with_sources(
    path: PathLike, environment: str | None, given: ParameterSources
) -> Rendering:
    checked = check_as_deployed(TemplateFiles(os.fspath(path), config_finder()), environment, given)
    view = View(checked.rehearsal)
    resources = [shown(view.resource(each)) for each in view.instances]
    return Rendering(resources, shown(view.outputs), checked.diagnostics)
