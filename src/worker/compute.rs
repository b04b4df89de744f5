//! A compute worker: holds jobs, and answers each task with its output.

use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, MessagePort};

use super::wire::{decode, encode, from_js};
use crate::analysis::pool::{Job, JobVisitor};
use crate::analysis::visit_jobs;

/// From the pool to a compute worker. Jobs, tasks and outputs travel as postcard bytes.
#[derive(Serialize, Deserialize)]
pub enum Order {
    Hold {
        id: u32,
        name: String,
        #[serde(with = "preserve")]
        job: Uint8Array,
    },
    ForgetJobs,
    Run {
        id: u32,
        #[serde(with = "preserve")]
        task: Uint8Array,
    },
}

type Runner = Box<dyn Fn(&Uint8Array) -> Uint8Array>;

struct JobDecoder<'a> {
    name: &'a str,
    bytes: &'a Uint8Array,
    runner: Option<Runner>,
}

impl JobVisitor for JobDecoder<'_> {
    fn visit<J: Job>(&mut self) {
        if J::NAME == self.name {
            let job: J = decode(self.bytes);
            self.runner = Some(Box::new(move |task| encode(&job.run(decode(task)))));
        }
    }
}

fn runner(name: &str, bytes: &Uint8Array) -> Runner {
    let mut decoder = JobDecoder {
        name,
        bytes,
        runner: None,
    };
    visit_jobs(&mut decoder);
    decoder.runner.expect("`visit_jobs` lists every job")
}

/// Obeys the orders that arrive on `port`, in their order, until the worker is terminated.
pub fn serve(port: &MessagePort) {
    let mut jobs: Vec<(u32, Runner)> = Vec::new();
    let replies = port.clone();
    let obey = move |event: MessageEvent| match from_js(event.data()) {
        Order::Hold { id, name, job } => jobs.push((id, runner(&name, &job))),
        Order::ForgetJobs => jobs.clear(),
        Order::Run { id, task } => {
            let held = jobs.iter().find(|(held, _)| *held == id);
            let (_, run) = held.expect("a job arrives before its tasks");
            let output = run(&task);
            replies
                .post_message_with_transferable(&output, &Array::of1(&output.buffer()))
                .expect("an array can be posted");
        }
    };
    let listener = Closure::<dyn FnMut(_)>::new(obey).into_js_value();
    port.set_onmessage(Some(listener.unchecked_ref()));
}
