"""A comparison as JUnit XML: one test case a value, with what is not covered as skipped."""

import re
from xml.etree import ElementTree

from rparity.parity.findings import explanation, parity_findings
from rparity.results.parity import ComparedValue, FirstDivergence, Parity

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_xml(title: str, parity: Parity, first: FirstDivergence | None) -> bytes:
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(suites, "testsuite", name=title)
    for value in parity.values:
        case = _case(suite, value.name, value.r_source.file)
        if value.rating == "different":
            failure = ElementTree.SubElement(
                case, "failure", message=value.summary, type=value.diagnosis.cause if value.diagnosis else "difference"
            )
            failure.text = explanation(first) if first and first.name == value.name else _details(value)
        elif value.rating == "accepted":
            ElementTree.SubElement(case, "system-out").text = f"Accepted: {value.accepted_reason}"
    if parity.derived_verdict() == "fail" and not first:
        finding = parity_findings(parity, first)[0]
        ElementTree.SubElement(_case(suite, finding.id, "rparity"), "failure", message=finding.detail, type=finding.id)
    for gap in parity.not_covered:
        ElementTree.SubElement(_case(suite, gap.name, gap.source.file), "skipped", message=gap.reason)
    for element in (suites, suite):
        element.attrib.update(tests=str(len(suite)), failures=str(len(suite.findall("*/failure"))), errors="0")
    # The usual schema allows this count on a suite only.
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    ElementTree.indent(suites)
    return NOT_IN_XML.sub("\ufffd", ElementTree.tostring(suites, "unicode", xml_declaration=True)).encode()


def _case(suite: ElementTree.Element, name: str, script: str) -> ElementTree.Element:
    return ElementTree.SubElement(suite, "testcase", name=name, classname=script)


def _details(value: ComparedValue) -> str:
    cells = [f"{cell.path} is {cell.r} in R and {cell.python} in Python" for cell in value.examples]
    cause = [value.diagnosis.evidence, value.diagnosis.mend] if value.diagnosis else []
    return "\n".join([f"{value.r_source} and {value.python_source}", *cells, *cause])
