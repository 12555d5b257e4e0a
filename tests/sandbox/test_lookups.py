import bicepvm
from tests.deploy.helpers import codes, resource


def test_an_id_with_half_a_surrogate_pair_is_not_found(write):
    def deploy(pipeline_id):
        text = resource("sink", "targets", f"{{ type: 'file', pipelineId: {pipeline_id} }}")
        bicepvm.whatif_file(write(text), tenant=sandbox)
        return codes(bicepvm.deploy_file(write(text), tenant=sandbox))

    with bicepvm.Sandbox("tenant.db") as sandbox:
        sandbox.add("directors", "edge")
        assert deploy("substring('😀', 0, 1)") == deploy("'404'") != [None]
