"""The resources that a template had at an earlier commit."""

from bicepvm.deploy.prepared import Earlier, Prepared, prepare
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.model.values import UNKNOWN, marks_of
from bicepvm.project.files import read_source
from bicepvm.project.git import Revision
from bicepvm.project.template_files import TemplateFiles


def earlier_version(
    revision: Revision, files: TemplateFiles, given: ParameterSources, now: Prepared
) -> Earlier:
    """Evaluate the template and its parameter files as they were, for the same tenant."""
    if now.rehearsal is None or not revision.has(files.template_path):
        return Earlier(revision.ref, [])
    sources = given.with_earlier_files(files.parameter_files)._replace(
        read=revision.read,
        # The command line is today's, and may give values to parameters that are new.
        for_others=frozenset(now.rehearsal.parameters.supplied),
    )
    # What the project has since made an error is no reason not to read it.
    config = files.config._replace(rules=(), policies=())
    try:
        source = read_source(files.template_path, read=revision.read)
        then = prepare(
            source, sources, config, now.tenant, now.name, None, Missing.DEFAULT_OR_UNKNOWN
        )
    except (InputError, TemplateError):
        then = None
    if then is None or then.rehearsal is None:
        return Earlier(revision.ref, [], "it does not pass check as it was then.")
    written = [each for each in then.selected if not (each.symbol.existing or each.type.is_action)]
    deployed = [each for each in written if each.deploys is not False]
    named = [each for each in deployed if not marks_of(each.name) & UNKNOWN]
    is_whole = len(named) == len(deployed)
    return Earlier(revision.ref, named, "" if is_whole else "not all of its names are known.")
