"""The time and the status are a pair, and no loss of samples may depend on them."""

import numpy as np
import pandas as pd
import pytest
from tiny import CLINICAL, CNA, DAYS, DIED, IDS, assert_true_survival, cohort

from ancut_tcga import InputError

OTHER_DAYS, OTHER_EVENTS = DAYS[::-1], np.resize([1, 1, 0], 40)
VITAL = np.where(DIED, "Dead", "Alive")
OS = {"OS_MONTHS": OTHER_DAYS, "OS_STATUS": OTHER_EVENTS}
PFS = {"PFS_MONTHS": DAYS, "PFS_STATUS": DIED}
GDC = {
    "vital_status": VITAL,
    "days_to_death": np.where(DIED, DAYS, "'--"),
    "days_to_last_follow_up": np.where(DIED, np.resize(["'--", "'--", "3"], 40), DAYS),
}


def table(columns):
    return pd.DataFrame({"patient": IDS, **columns})


@pytest.mark.parametrize(
    ("columns", "settings", "endpoint"),
    [
        (OS | PFS, {"time_column": "PFS_MONTHS"}, "PFS"),
        (OS | PFS, {"event_column": "pfs status"}, "PFS"),
        (OS | {"ttp_days": DAYS, "ttp_event": DIED}, {"time_column": "ttp_days"}, None),
        (OS | {"DFS_MONTHS": DAYS, "relapse": DIED}, {"endpoint": "DFS"}, "DFS"),
        ({"DFS_MONTHS": OTHER_DAYS, "RFS.time": DAYS, "RFS": DIED}, {"endpoint": "DFS"}, "DFS"),
        ({"time": DAYS, "status": OTHER_EVENTS, "death": DIED}, {}, "OS"),
        ({"time": DAYS, "status": "enrolled", "event": DIED}, {}, None),
        ({"years": np.arange(40, 80), "survival_months": DAYS, "status": DIED}, {}, None),
        ({"years": np.arange(40, 80), "days": DAYS, "status": DIED}, {}, None),
        ({"OS_days": DAYS, "OS_years": DAYS / 365, "OS_event": DIED, "OS": VITAL}, {}, "OS"),
        ({"OS": DAYS, "OS_status": DIED}, {}, "OS"),
        ({"futime": DAYS, "fustat": DIED}, {}, None),
        ({"survival": "1,1", "SURVIVAL": DAYS, "event": DIED}, {"time_column": "SURVIVAL"}, None),
        (GDC, {}, "OS"),
        ({f"demographic.{name}": values for name, values in GDC.items()}, {}, "OS"),
        ({f"{name}.diagnoses": values for name, values in GDC.items()}, {}, "OS"),
        ({"time": DAYS, "status": DIED + 1}, {}, None),
        ({"time": DAYS, "status": np.where(DIED, "0:Dead", "1:Alive")}, {}, None),
        ({"time": DAYS, "event": np.where(DIED, "Recurred", "Not Recurred")}, {}, None),
        ({"time": DAYS, "censor": VITAL}, {}, None),
        ({"time": DAYS, "status (1=alive, 0=dead)": 1 - DIED}, {}, None),
        ({"time": DAYS, "Vital status (1: dead; 2: alive)": 2 - DIED}, {}, "OS"),
        ({"time": DAYS, "status (alive=1)": 1 - DIED}, {}, None),
        ({"time": DAYS, "censor (1=censored)": 1 - DIED}, {}, None),
        ({"OS (mo)": DAYS, "status": np.resize(["DOD", "AWD", "DOC", "NED"], 40)}, {}, "OS"),
        ({"os days:ch1": DAYS, "is_dead:ch1": DIED}, {}, "OS"),
        ({"time": DAYS, "censored": 1 - DIED, "status": DIED}, {}, None),
        ({"time": DAYS, "censored": 1 - DIED}, {"event_value": 0}, None),
        ({"time": DAYS, "status": DIED * np.resize([1, 1, 2], 40)}, {"event_value": "1|2"}, None),
        ({"time": DAYS, "status": np.where(DIED, "tot", "lebt")}, {"event_value": "Tot"}, None),
    ],
)
def test_pair(columns, settings, endpoint):
    found = cohort(table(columns), **settings)
    assert_true_survival(found)
    assert found.account.survival.endpoint == endpoint


def test_pair_is_from_one_table():
    tables = [table({"OS_MONTHS": OTHER_DAYS}), CLINICAL, table({"OS_STATUS": OTHER_EVENTS})]
    assert_true_survival(cohort(tables))
    apart = [table({"days": DAYS}), table({"event": DIED})]
    with pytest.raises(InputError, match="no OS time and status together"):
        cohort(apart)
    assert_true_survival(cohort(apart, time_column="days", event_column="event"))


def test_legend_may_be_in_a_second_header_row():
    legend = pd.DataFrame({"patient": ["id"], "days": ["in days"], "event": ["0=dead 1=alive"]})
    assert_true_survival(cohort(pd.concat([legend, CLINICAL.assign(event=1 - DIED)])))


def test_latest_follow_up_counts():
    earlier = table(GDC | {"days_to_last_follow_up": 1})
    assert_true_survival(cohort(pd.concat([earlier, table(GDC)])))


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        (OS | {"PFS_MONTHS": DAYS}, {"time_column": "PFS_MONTHS"}, "--event-column"),
        (OS | {"dmfs": DAYS, "vital_status": VITAL}, {"time_column": "dmfs"}, "--event-column"),
        ({"DFS_MONTHS": DAYS, "RFS_STATUS": DIED}, {"endpoint": "DFS"}, "no DFS time"),
        ({"time": DAYS, "event": OTHER_EVENTS, "death": DIED}, {}, "Survival could be"),
        ({"days": DAYS, "months": OTHER_DAYS, "event": DIED}, {}, "Survival could be"),
        ({"time": DAYS, "censorship": 1 - DIED}, {}, "named for censoring.*--event-value 0"),
        ({"time": DAYS, "alive_status": 1 - DIED}, {}, "--event-value 0"),
        ({"OS_days": DAYS, "survival": np.where(DIED, "No", "Yes")}, {}, "--event-value No"),
        ({"OS_days": DAYS, "status": np.where(DIED, "Relapse", "No relapse")}, {}, "no OS time"),
        ({"PFS_days": DAYS, "status": VITAL}, {"endpoint": "PFS"}, "no PFS time"),
        ({"time": DAYS, "alive": DIED == 0}, {}, "--event-value False"),
        ({"OS_MONTHS": DAYS, "OS_CNSR": DIED}, {"event_column": "OS_CNSR"}, "named for censoring"),
        ({"time": DAYS, "status": np.resize([0, 1, 2], 40)}, {}, "'2' is not a survival status"),
        ({"time": DAYS, "status": DIED, "death": np.where(DIED, "ja", "nein")}, {}, "'ja' is not"),
        ({"time": DAYS, "event": DIED}, {"event_value": "dead"}, "No row of event"),
        (GDC, {"time_column": "days_to_death"}, "0 of 20 with an event, and 20 of 20 without"),
        (GDC, {"time_column": "days_to_last_follow_up"}, "depend on the outcome"),
        ({"time": DAYS * DIED, "event": DIED}, {}, "zero or negative.*depend on the outcome"),
        ({"time": DAYS, "event": np.where(DIED, "1", "")}, {}, "Give the censored patients a 0"),
        (PFS | GDC, {"covariates": "days_to_death"}, "no value for days_to_death.*depend on"),
    ],
)
def test_refuses(columns, settings, message):
    with pytest.raises(InputError, match=message):
        cohort(table(columns), **settings)


def test_regulator_of_the_dead_alone_is_refused():
    with pytest.raises(InputError, match=r"no cna data.*depend on the outcome"):
        cohort(cna=CNA.loc[:, DIED == 1])


def test_loss_at_random_or_by_the_users_filter_is_not_refused():
    assert len(cohort(CLINICAL.assign(days=[np.nan] * 16 + [*DAYS[16:]])).expression) == 24
    assert len(cohort(where="event=1").expression) == 20


def test_bare_time_beside_a_relapse_is_not_taken_for_the_time_of_death():
    columns = {"time": OTHER_DAYS, "relapse": OTHER_EVENTS, "followup_months": DAYS, "death": DIED}
    with pytest.raises(InputError, match=r"time with death, or followup_months.*--time-column"):
        cohort(table(columns))
    assert_true_survival(cohort(table(columns), time_column="followup_months"))
    assert_true_survival(cohort(table(columns | {"time": DAYS, "followup_months": DAYS / 30})))
    own_time = {"time": DAYS, "followup_months": OTHER_DAYS, "relapse_days": OTHER_DAYS}
    assert_true_survival(cohort(table(columns | own_time)))
