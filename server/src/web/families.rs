//! Metrics whose values are those of one scrape.

use prometheus_client::encoding::{EncodeMetric, MetricEncoder, NoLabelSet};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;
use std::fmt;

pub type Sample<'a> = (Vec<(&'static str, &'a str)>, f64);

pub fn gauge(registry: &mut Registry, name: &str, help: &str, value: Option<f64>) {
    gauges(registry, name, help, value.map(|value| (Vec::new(), value)));
}

pub fn gauges<'a>(registry: &mut Registry, name: &str, help: &str, samples: impl IntoIterator<Item = Sample<'a>>) {
    Family::new(MetricType::Gauge, samples).register(registry, name, help);
}

pub fn counters<'a>(registry: &mut Registry, name: &str, help: &str, samples: impl IntoIterator<Item = Sample<'a>>) {
    Family::new(MetricType::Counter, samples).register(registry, name, help);
}

/// Unlike the library's, it keeps the order of its samples, and writes whole numbers without a fraction.
#[derive(Debug)]
struct Family {
    kind: MetricType,
    samples: Vec<(Vec<(&'static str, String)>, f64)>,
}

impl Family {
    fn new<'a>(kind: MetricType, samples: impl IntoIterator<Item = Sample<'a>>) -> Self {
        // A line feed is escaped, but no other control character can be.
        let printable = |text: &str| text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
        let owned =
            |(labels, value): Sample| (labels.into_iter().map(|(key, text)| (key, printable(text))).collect(), value);
        Self { kind, samples: samples.into_iter().map(owned).collect() }
    }

    fn register(self, registry: &mut Registry, name: &str, help: &str) {
        if !self.samples.is_empty() {
            registry.register(name, help, self);
        }
    }
}

impl EncodeMetric for Family {
    fn encode(&self, mut encoder: MetricEncoder) -> fmt::Result {
        self.samples.iter().try_for_each(|(labels, value)| {
            let mut sample = encoder.encode_family(labels)?;
            match self.kind {
                MetricType::Counter => sample.encode_counter::<NoLabelSet, _, u64>(&(*value as u64), None),
                _ if value.fract() == 0.0 => sample.encode_gauge(&(*value as i64)),
                _ => sample.encode_gauge(value),
            }
        })
    }

    fn metric_type(&self) -> MetricType {
        self.kind
    }
}
