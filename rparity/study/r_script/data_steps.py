"""The R twin of `prepare` and of the data's summary."""

from rparity.study import values
from rparity.study.indicators import r_matches
from rparity.study.prepare import Prepared, factor_names
from rparity.study.r_script.spelling import ScriptStep, column, literal
from rparity.study.summarise import LEVELS_COUNTED
from rparity.study.tolerances import SUMMARY
from rparity.tables.r_code import read_table_code

PREPARE = "rparity.study.prepare"
SORTED_LEVELS = {"ICU": "factor(x)", "C": 'factor(x, levels = sort(unique(x), method = "radix"))'}


def data_steps(data: Prepared) -> list[ScriptStep]:
    steps = [
        ScriptStep("Read the data", read_table_code(data.table).rstrip(), "rparity.tables.read"),
        ScriptStep("Make factors, and drop columns", _factors_and_drop(data), PREPARE),
        ScriptStep("Impute means", "\n".join(map(_impute_mean, data.spec.data.impute_mean)), PREPARE),
        ScriptStep("Add indicators", _indicators(data), "rparity.study.indicators"),
        ScriptStep("Omit incomplete rows", "data <- na.omit(data)" * data.spec.data.omit_missing, PREPARE),
        ScriptStep("Set the samples apart", data.splitter.r_before, type(data.spec.split).__module__),
        _summary(data),
    ]
    return [step for step in steps if step.code]


def _factors_and_drop(data: Prepared) -> str:
    spec = data.spec.data
    return "\n".join(
        [
            *(['if (capabilities("ICU")) icuSetCollate(locale = "root")'] if spec.collation == "ICU" else []),
            f"factors <- {literal(factor_names(spec, data.table))}",
            f"data[factors] <- lapply(data[factors], function(x) {SORTED_LEVELS[spec.collation]})",
            *([f"data[{literal(spec.drop)}] <- NULL"] if spec.drop else []),
        ]
    )


def _impute_mean(name: str) -> str:
    cells = column("data", name)
    return f"{cells}[is.na({cells})] <- mean({cells}, na.rm = TRUE)"


def _indicators(data: Prepared) -> str:
    rules = data.spec.data.indicators
    if not rules:
        return ""
    sources = list(dict.fromkeys(rule.column for rule in rules.values()))
    lines = [f"sources <- data[{literal(sources)}]", "data[names(sources)] <- NULL"]
    for name, rule in rules.items():
        test = r_matches(column("sources", rule.column), rule, data.table, data.spec.data)
        lines.append(f"{column('data', name)} <- as.numeric({test})")
    return "\n".join(lines)


def _summary(data: Prepared) -> ScriptStep:
    code = f"""\
print(summary(data))
numbers <- lapply(Filter(is.numeric, data), function(x) {{
  quartiles <- quantile(x, na.rm = TRUE, names = FALSE)
  c(quartiles[1:3], if (all(is.na(x))) NA else mean(x, na.rm = TRUE), quartiles[4:5], sum(is.na(x)))
}})
factors <- unname(Filter(is.factor, data[union({literal(data.target)}, names(data))]))
counts <- do.call(rbind, lapply(seq_along(factors), function(k) {{
  rows <- head(table(factors[[k]]), {LEVELS_COUNTED})
  data.frame(factor = k, level = c(names(rows), NA), rows = c(as.vector(rows), sum(is.na(factors[[k]]))),
             stringsAsFactors = FALSE)
}}))"""
    notes = {values.ROWS: "nrow(data)", values.LEVELS: "counts"}
    if len(data.frame.select_dtypes("number").columns):
        notes[values.SUMMARY] = "data.frame(numbers, check.names = FALSE)"
    return ScriptStep("Summarise the data", code, "rparity.study.summarise", notes, {values.SUMMARY: SUMMARY})
