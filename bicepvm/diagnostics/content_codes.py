"""The codes with which pipelines, stagings and the Content Hub refuse an operation."""

from bicepvm.diagnostics.finding import Code

_ASSUMED = " The name of this code is our assumption: a live tenant may use another."

NAME_RESERVED = Code(
    "PIPELINE_NAME_RESERVED",
    "Name reserved by a pending commit",
    "A commit that would create a pipeline of this name is waiting for review. Merge or reject "
    "it in the console. A deployment without review: true rejects a stale commit itself."
    + _ASSUMED,
)
NOT_MERGED = Code(
    "PIPELINE_NOT_MERGED",
    "Pipeline not merged yet",
    "A new pipeline with review: true does not exist until its commit is merged, so it cannot "
    "be staged in the same deployment." + _ASSUMED,
)
NOT_STAGED = Code(
    "PIPELINE_NOT_STAGED",
    "Pipeline has no staging clone",
    "stage: 'staging' and a sync need the pipeline's clone. Declare a pipelines/stagings "
    "resource for the pipeline, and name it in dependsOn." + _ASSUMED,
)
GITOPS_LOCKED = Code(
    "PIPELINE_GITOPS_LOCKED",
    "Pipeline locked by GitOps",
    "endStaging: true deletes the clone, which the GitOps lock forbids. Nothing is synced. Lift "
    "the lock, or sync without endStaging." + _ASSUMED,
)
CLONE_IN_USE = Code(
    "PIPELINE_IN_USE",
    "Staging clone in use",
    "endStaging: true deletes the clone, and a resource still has the clone's id as its "
    "pipeline. Nothing is synced. Point that resource at the main pipeline first." + _ASSUMED,
)
CLONE_INVOKED = Code(
    "PIPELINE_INVOKED",
    "Staging clone invoked by another pipeline",
    "endStaging: true deletes the clone, and another pipeline's pipeline processor still calls "
    "it. Nothing is synced. The sandbox calls the clone of NAME NAME_staging." + _ASSUMED,
)
PACK_NOT_AVAILABLE = Code(
    "CONTENT_PACK_NOT_AVAILABLE",
    "Pack not in the Content Hub",
    "The Content Hub has no pack of this key, or the pack has no such optional pack. Tell a "
    "sandbox of one with bicepvm sandbox add available-packs KEY." + _ASSUMED,
)
PACK_NOT_INSTALLED = Code(
    "CONTENT_PACK_NOT_INSTALLED",
    "Route of a pack that is not installed",
    "A Content Hub route comes with its pack. Declare the pack, and give the route "
    "pack: <symbol>.name so that it waits for it." + _ASSUMED,
)
