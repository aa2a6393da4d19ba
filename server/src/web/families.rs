//! Metrics whose values are those of one scrape.

use super::rejection::Rejection;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use prometheus_client::encoding::{EncodeMetric, MetricEncoder, NoLabelSet, prometheus_text};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;
use std::fmt;

pub type Sample<'a> = (Vec<(&'static str, &'a str)>, f64);

#[derive(Default)]
pub struct Families {
    /// The value of the label that each new sample gets first.
    cluster: Option<String>,
    all: Vec<Family>,
}

/// Unlike the library's, it keeps the order of its samples, and writes whole numbers without a fraction.
#[derive(Debug)]
struct Family {
    name: &'static str,
    help: &'static str,
    kind: MetricType,
    samples: Vec<(Vec<(&'static str, String)>, f64)>,
}

impl Families {
    pub fn of(cluster: Option<String>) -> Self {
        Self { cluster, all: Vec::new() }
    }

    pub fn gauge(&mut self, name: &'static str, help: &'static str, value: Option<f64>) {
        self.gauges(name, help, value.map(|value| (Vec::new(), value)));
    }

    pub fn gauges<'a>(
        &mut self,
        name: &'static str,
        help: &'static str,
        samples: impl IntoIterator<Item = Sample<'a>>,
    ) {
        self.add(MetricType::Gauge, name, help, samples);
    }

    pub fn counters<'a>(
        &mut self,
        name: &'static str,
        help: &'static str,
        samples: impl IntoIterator<Item = Sample<'a>>,
    ) {
        self.add(MetricType::Counter, name, help, samples);
    }

    fn add<'a>(
        &mut self,
        kind: MetricType,
        name: &'static str,
        help: &'static str,
        samples: impl IntoIterator<Item = Sample<'a>>,
    ) {
        // A line feed is escaped, but no other control character can be.
        let printable = |(key, text): (_, &str)| (key, text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}"));
        let cluster = self.cluster.clone().map(|name| ("cluster", name));
        let owned = |(labels, value): Sample| {
            (cluster.clone().into_iter().chain(labels.into_iter().map(printable)).collect(), value)
        };
        self.merge(Family { name, help, kind, samples: samples.into_iter().map(owned).collect() });
    }

    /// The format wants all samples of a name together.
    fn merge(&mut self, family: Family) {
        match self.all.iter_mut().find(|known| known.name == family.name) {
            Some(known) => known.samples.extend(family.samples),
            None => self.all.extend(Some(family).filter(|family| !family.samples.is_empty())),
        }
    }
}

impl FromIterator<Self> for Families {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut whole = Self::default();
        parts.into_iter().flat_map(|part| part.all).for_each(|family| whole.merge(family));
        whole
    }
}

impl IntoResponse for Families {
    fn into_response(self) -> Response {
        let (mut registry, mut text) = (Registry::with_prefix("offerscope"), String::new());
        self.all.into_iter().for_each(|family| registry.register(family.name, family.help, family));
        let encoded = prometheus_text::encode(&mut text, &registry).map_err(|_| Rejection::Internal);
        encoded.map(|()| ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)).into_response()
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
