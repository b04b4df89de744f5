//! The results as JSON: the data, with the sentences that scripts read beside them.

use serde_json::{Value, json};

use super::caveats;
use super::study::Sentences;
use crate::analysis::Results;

/// What `--json` prints.
pub fn results(results: &Results) -> Value {
    let mut value = serde_json::to_value(results).expect("every key is text");
    add_wording(&mut value, results);
    value
}

/// `value` is `results` as data. Reading it back passes over what is added here.
pub fn add_wording(value: &mut Value, results: &Results) {
    let account = &results.account;
    for (index, loss) in account.flow.iter().enumerate() {
        value["flow"][index]["reason"] = json!(loss.step.to_string());
    }
    for (index, aside) in account.excluded.iter().enumerate() {
        value["excluded"][index]["reason"] = json!(aside.cause.to_string());
    }
    value["facts"] = json!(Sentences::of(account).facts);
    value["warnings"] = json!(caveats::of(results));
}
