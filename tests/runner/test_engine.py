import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from legal_entropy_utils.runner.engine import execute


def executed(tmp_path, *cells, **parameters):
    first = new_code_cell("words = 1", metadata={"tags": ["parameters"]})
    notebook = new_notebook(cells=[new_markdown_cell("# Title"), first, *cells])
    nbformat.write(notebook, tmp_path / "trial.ipynb")
    return execute(tmp_path / "trial.ipynb", parameters)


def test_a_notebook_is_stored_with_its_parameters_and_outputs_but_no_quotation(tmp_path):
    cells = [
        new_code_cell("print(2 * words)"),
        new_code_cell("import pandas as pd\npd.DataFrame({'words': [words]})"),
        new_code_cell("print('The' + ' appeal.')", metadata={"tags": ["quotes-source"]}),
    ]
    text = executed(tmp_path, *cells, words=21)
    nbformat.validate(notebook := nbformat.reads(text, 4))
    injected, printed, shown, quoted = notebook.cells[2:]
    assert injected.metadata.tags == ["injected-parameters"]
    assert notebook.metadata.papermill.parameters == {"words": 21}
    assert printed.outputs[0].text == "42\n"
    assert "<td>21</td>" in shown.outputs[0].data["text/html"]
    assert quoted.execution_count == 5 and not quoted.outputs
    assert "The appeal." not in text and str(tmp_path) not in text


def test_a_users_text_stays_text_in_a_parameter(tmp_path):
    name = '"); raise SystemExit #\\\n{x}Ж'
    text = executed(tmp_path, new_code_cell("print(ascii(words))"), words=name)
    assert nbformat.reads(text, 4).cells[-1].outputs[0].text == f"{name!a}\n"


def test_an_error_names_its_notebook_and_cell(tmp_path):
    with pytest.raises(ZeroDivisionError) as error:
        executed(tmp_path, new_code_cell("1 / (words - 1)"))
    assert str(error.traceback[-1].path) == "trial.ipynb, cell 2"
