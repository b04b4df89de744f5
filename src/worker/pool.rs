//! Deals an analysis's tasks to the compute workers.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::try_join_all;
use gloo_events::EventListener;
use js_sys::{Date, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{MessageEvent, MessagePort};

use super::compute::Order;
use super::message::Progress;
use super::wire::{decode, encode, to_js};
use crate::analysis::pool::{Early, Job, LONG_RUN_SECONDS, Pool, Shared, Step, Stopped};

/// What the compute workers may use between them.
const MEMORY_BUDGET: usize = 900 << 20;
/// A worker holds a job's bytes, the decoded job, and what its tasks derive from it.
const MEMORY_PER_JOB_BYTE: usize = 4;
/// A worker keeps earlier jobs, in case a stage returns to one, while they total less than this.
const KEPT_JOB_BYTES: usize = 16 << 20;
const PROGRESS_INTERVAL_MS: f64 = 100.0;

/// The connection to one compute worker.
struct Lane {
    port: MessagePort,
    /// A worker answers in the order that it was asked.
    waiting: Rc<RefCell<VecDeque<oneshot::Sender<Uint8Array>>>>,
    /// The id and size of each job that the worker holds.
    jobs: RefCell<Vec<(u32, usize)>>,
    _listener: EventListener,
}

impl Lane {
    fn new(port: MessagePort) -> Self {
        let waiting = Rc::new(RefCell::new(VecDeque::<oneshot::Sender<_>>::new()));
        let queue = Rc::clone(&waiting);
        let listener = EventListener::new(&port, "message", move |event| {
            let output = event.unchecked_ref::<MessageEvent>().data();
            if let Some(asker) = queue.borrow_mut().pop_front() {
                asker.send(output.unchecked_into()).ok();
            }
        });
        port.start();
        Self {
            port,
            waiting,
            jobs: RefCell::default(),
            _listener: listener,
        }
    }

    fn post(&self, order: &Order) -> Result<(), Stopped> {
        self.port
            .post_message(&to_js(order))
            .map_err(|_| Stopped::Failed("There is not enough memory for this analysis.".into()))
    }

    fn size_of_held(&self, id: u32) -> Option<usize> {
        let jobs = self.jobs.borrow();
        jobs.iter().find(|job| job.0 == id).map(|job| job.1)
    }

    fn hold(&self, id: u32, name: &str, job: &Uint8Array) -> Result<(), Stopped> {
        let mut jobs = self.jobs.borrow_mut();
        if jobs.iter().map(|job| job.1).sum::<usize>() > KEPT_JOB_BYTES {
            jobs.clear();
            self.post(&Order::ForgetJobs)?;
        }
        jobs.push((id, job.length() as usize));
        self.post(&Order::Hold {
            id,
            name: name.into(),
            job: job.clone(),
        })
    }

    async fn run(&self, id: u32, task: Uint8Array) -> Result<Uint8Array, Stopped> {
        let (sender, output) = oneshot::channel();
        self.waiting.borrow_mut().push_back(sender);
        self.post(&Order::Run { id, task })?;
        Ok(output.await.expect("the lane outlives its tasks"))
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        self.port.close();
    }
}

/// The page starts and terminates the compute workers, and sees them die; it then has the run
/// dropped, and this pool with it.
pub struct WorkerPool {
    lanes: Vec<Lane>,
    on_progress: fn(Progress),
    last_progress_ms: Cell<f64>,
    progress: RefCell<Progress>,
    /// Starts the run, while it waits for the user.
    go_ahead: Cell<Option<oneshot::Sender<()>>>,
    is_finishing: Cell<bool>,
}

impl WorkerPool {
    pub fn new(ports: impl Iterator<Item = MessagePort>, on_progress: fn(Progress)) -> Self {
        Self {
            lanes: ports.map(Lane::new).collect(),
            on_progress,
            last_progress_ms: Cell::new(0.0),
            progress: RefCell::default(),
            go_ahead: Cell::default(),
            is_finishing: Cell::default(),
        }
    }

    pub fn proceed(&self) {
        self.go_ahead.take().map(|start| start.send(()));
    }

    pub fn finish(&self) {
        self.is_finishing.set(self.progress.borrow().can_finish);
    }

    fn tell(&self, change: impl FnOnce(&mut Progress)) {
        change(&mut self.progress.borrow_mut());
        (self.on_progress)(self.progress.borrow().clone());
    }

    /// How many lanes the tasks can occupy and memory allows. Each of them is given the job.
    fn lanes_for<J: Job>(&self, shared: &Shared<J>, tasks: usize) -> Result<usize, Stopped> {
        let mut encoded = None;
        let size = self.lanes[0]
            .size_of_held(shared.id)
            .unwrap_or_else(|| encoded.insert(encode(&shared.job)).length() as usize);
        let affordable = (MEMORY_BUDGET / MEMORY_PER_JOB_BYTE / size.max(1)).max(1);
        let lanes = &self.lanes[..self.lanes.len().min(affordable).min(tasks)];
        for lane in lanes {
            if lane.size_of_held(shared.id).is_none() {
                let job = encoded.get_or_insert_with(|| encode(&shared.job));
                lane.hold(shared.id, J::NAME, job)?;
            }
        }
        Ok(lanes.len())
    }

    fn report(&self, step: &Step, share: f64) {
        let now = Date::now();
        if now - self.last_progress_ms.get() >= PROGRESS_INTERVAL_MS {
            self.last_progress_ms.set(now);
            self.tell(|own| (own.label, own.done) = (step.label.clone(), step.at(share)));
        }
    }

    async fn deal(
        self: Rc<Self>,
        step: Step,
        lanes: usize,
        id: u32,
        tasks: Vec<Uint8Array>,
    ) -> Result<Vec<Uint8Array>, Stopped> {
        let (step, lanes, total) = (&step, &self.lanes[..lanes], tasks.len());
        let queue = RefCell::new(tasks.into_iter().enumerate());
        let outputs = RefCell::new(Vec::with_capacity(total));
        self.report(step, 0.0);
        let feed = async |lane: &Lane, leave: usize| {
            while queue.borrow().len() > leave {
                if self.is_finishing.get() {
                    return Err(Stopped::Finishing);
                }
                let (index, task) = queue.borrow_mut().next().expect("a task is left");
                let output = lane.run(id, task).await?;
                outputs.borrow_mut().push((index, output));
                self.report(step, outputs.borrow().len() as f64 / total as f64);
            }
            Ok(())
        };
        // A second feeder keeps a task waiting at each worker, so that none idles during a round
        // trip. It leaves the last tasks for whichever workers are free first.
        let first = lanes.iter().map(|lane| (lane, 0));
        let second = lanes.iter().map(|lane| (lane, lanes.len()));
        let feeders = first.chain(second).map(|(lane, leave)| feed(lane, leave));
        try_join_all(feeders).await?;
        let mut outputs = outputs.into_inner();
        outputs.sort_unstable_by_key(|(index, _)| *index);
        Ok(outputs.into_iter().map(|(_, output)| output).collect())
    }
}

impl Pool for Rc<WorkerPool> {
    async fn run<J: Job>(
        &self,
        step: Step,
        shared: &Shared<J>,
        tasks: Vec<J::Task>,
    ) -> Result<Vec<J::Output>, Stopped> {
        let lanes = self.lanes_for(shared, tasks.len())?;
        let tasks = tasks.iter().map(encode).collect();
        // Dealing is a task of its own. If each answer woke the whole analysis, the browser would
        // take its long functions for hot ones, and spend the workers' cores on optimising them.
        let (dealing, outputs) = Rc::clone(self)
            .deal(step, lanes, shared.id, tasks)
            .remote_handle();
        spawn_local(dealing);
        Ok(outputs.await?.iter().map(decode).collect())
    }

    async fn expect(&self, seconds: f64) {
        let seconds = seconds / self.lanes.len() as f64;
        if seconds > LONG_RUN_SECONDS {
            let (start, started) = oneshot::channel();
            self.go_ahead.set(Some(start));
            self.tell(|own| (own.expected_seconds, own.is_waiting) = (Some(seconds), true));
            started.await.ok();
        }
        self.tell(|own| (own.expected_seconds, own.is_waiting) = (Some(seconds), false));
    }

    fn announce(&self, early: Early) {
        let can_finish = matches!(
            early,
            Early::Verdict {
                can_finish: true,
                ..
            }
        );
        self.is_finishing.update(|is| is && can_finish);
        self.tell(|own| (own.early, own.can_finish) = (Some(early.to_string()), can_finish));
    }
}
