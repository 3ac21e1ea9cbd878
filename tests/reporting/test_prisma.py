from itertools import combinations, count, islice
from xml.etree import ElementTree

import pytest
from matplotlib.transforms import Affine2D

from citesieve.evaluation.flow import Arm, Flow
from citesieve.reporting.prisma import diagram_figure, diagram_layout
from citesieve.reporting.prisma_boxes import included_boxes
from citesieve.reporting.style import figure_bytes, save_figure

AS_TYPED = '=Cost of $5 to $9, <b>"bold"</b> & \\alpha'
REASONS = {
    "Population: children under 12, or a mixed population whose results for adults could not be "
    "separated even after writing to the authors": 104_321,
    "Wrong comparator": 987,
    "https://registry.invalid/" + "protocol" * 12: 12,
    AS_TYPED: 3,
}


def crowded_flow(other_methods=True, previous=True):
    ids = count(1)

    def take(number):
        return list(islice(ids, number))

    arm = Arm(
        removed_by_automation=take(101_000),
        awaiting_screening=take(1_200),
        screening_unfinished=take(45),
        excluded_by_people=take(123_456),
        excluded_by_automation=take(100_900),
        awaiting_retrieval=take(7),
        not_retrieved=take(31),
        awaiting_assessment=take(18),
        excluded_reports={reason: take(number) for reason, number in REASONS.items()},
        included=take(1_204),
    )
    arm.duplicates = arm.screened[:111_111]
    records = arm.removed_by_automation + arm.screened + arm.duplicates
    arm.sources = {
        "PubMed": records[:300_000],
        "Embase (Ovid)": records[300_000:420_000],
        "Cochrane Central Register of Controlled Trials (CENTRAL)": records[420_000:],
    }
    other = Arm(not_retrieved=take(2), excluded_reports={"Wrong design": take(9)}, included=take(4))
    other.sources = {"Citation searching": other.sought[:11], "Websites": other.sought[11:]}
    return Flow(arm, other if other_methods else Arm(), take(40 * previous))


@pytest.mark.parametrize("other_methods", [False, True])
@pytest.mark.parametrize("previous", [False, True])
def test_long_reasons_and_six_digit_counts_stay_in_boxes_that_never_overlap(
    other_methods, previous
):
    layout = diagram_layout(crowded_flow(other_methods, previous))
    figure = diagram_figure(layout)
    figure.set_dpi(300)
    rects = [rect for rect, _ in layout.frames + layout.headings + layout.stages]
    for a, b in combinations(rects, 2):
        assert a.right <= b.x or b.right <= a.x or a.bottom <= b.y or b.bottom <= a.y
    assert max(rect.right for rect in rects) < layout.width
    assert max(rect.bottom for rect in rects) < layout.height
    for text in figure.texts:
        drawn = text.get_window_extent().transformed(Affine2D().scale(72 / 300))
        assert any(
            rect.x <= drawn.x0 <= drawn.x1 <= rect.right
            and rect.y <= layout.height - drawn.y1 <= layout.height - drawn.y0 <= rect.bottom
            for rect in rects
        ), text.get_text()
    words = " ".join(text.get_text() for text in figure.texts)
    assert "(n = 104,321)" in words
    assert ("via other methods" in words, "Previous studies" in words) == (other_methods, previous)


def test_a_reason_is_drawn_as_typed():
    flow = Flow(Arm(sources={"PubMed": [1]}, excluded_reports={AS_TYPED: [1]}))
    svg = ElementTree.fromstring(figure_bytes(diagram_figure(diagram_layout(flow)), "svg"))
    assert AS_TYPED in " ".join(text.text for text in svg.iterfind(".//{*}text"))


def test_only_unfinished_work_gets_an_unfinished_box():
    def unfinished(arm):
        frames = diagram_layout(Flow(arm)).frames
        return [box.lines[0].articles for _, box in frames if box.is_unfinished]

    assert unfinished(Arm(sources={"PubMed": [1, 2]}, included=[1], not_retrieved=[2])) == []
    assert unfinished(Arm(awaiting_screening=[1], awaiting_assessment=[2])) == [[1], [2]]


def test_a_new_report_of_an_old_study_is_no_new_study():
    flow = Flow(Arm(included=[2, 3]), previous=[1], study_of={1: 1, 2: 1})
    new, total = included_boxes(flow)
    assert [line.count for line in new.lines + total.lines] == [1, 2, 2, 3]


@pytest.mark.parametrize(
    ("kind", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89P")]
)
def test_saves_in_each_format(tmp_path, kind, start):
    save_figure(diagram_figure(diagram_layout(Flow())), tmp_path / f"flow.{kind}")
    assert (tmp_path / f"flow.{kind}").read_bytes().startswith(start)
