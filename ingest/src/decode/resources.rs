//! Resources in all their forms: full lists, the older role form, v0 maps and quantity maps.

use super::builder::Builder;
use crate::fault::Fault;
use crate::schema::resource::{Disk, Label, ReservationRecord, ResourceRecord};
use crate::secrets::safe_labels;
use crate::wire::Deferred;
use crate::wire::json::{Number, Pairs, Raw, Str, filled, parse};
use foldhash::HashMap;
use model::cluster::*;

enum Amount {
    Scalar(Milli),
    Members(Shape, Vec<Interval>),
}

/// Like agents repeat parts of their records to the letter, so each text is read once.
pub struct Seen<T> {
    results: HashMap<Box<[u8]>, T>,
    bytes: usize,
}

impl<T> Default for Seen<T> {
    fn default() -> Self {
        Self { results: HashMap::default(), bytes: 0 }
    }
}

impl<T: Clone> Seen<T> {
    /// Where few are alike, the texts would add up to the reply.
    const MOST_BYTES: usize = 1 << 20;

    pub fn get(&mut self, raw: Option<Deferred>, read: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        let text = raw.map_or(&[][..], |raw| raw.bytes);
        if let Some(known) = self.results.get(text) {
            return Ok(known.clone());
        }
        if self.bytes > Self::MOST_BYTES {
            *self = Self::default();
        }
        self.bytes += text.len();
        Ok(self.results.entry(text.into()).or_insert(read()?).clone())
    }
}

impl Builder<'_> {
    pub fn read_bag(&mut self, raw: Option<Deferred>) -> Result<BagId, Fault> {
        let resources = self.resources(raw)?;
        Ok(self.bag(resources))
    }

    pub fn bag(&mut self, resources: Vec<Resource>) -> BagId {
        let merged = self.merge(resources);
        self.bags.intern(merged)
    }

    pub fn quantities(&mut self, raw: Option<Deferred>) -> Result<Quantities, Fault> {
        let resources = self.resources(raw)?;
        Ok(self.sum(&resources))
    }

    /// A list of full resources, or a v0 map, which is taken as unreserved.
    pub fn resources(&mut self, raw: Option<Deferred>) -> Result<Vec<Resource>, Fault> {
        let Some(raw) = raw else { return Ok(Vec::new()) };
        match raw.json_object() {
            Some(map) => self.map(map, UNRESERVED),
            None => raw.list()?.into_iter().map(|full| self.full(full)).collect(),
        }
    }

    pub fn map(&mut self, text: &str, stack: StackId) -> Result<Vec<Resource>, Fault> {
        let mut resources = Vec::new();
        for (key, value) in parse::<Pairs<Raw>>(text)?.0 {
            let amount = match parse::<Number>(value.get()) {
                Ok(number) => Amount::Scalar(to_milli(number.0)),
                Err(_) => self.members_in(&parse::<Str>(value.get())?).ok_or("has an amount that cannot be read")?,
            };
            let revocable = key.strip_suffix("_revocable");
            let mut kind = self.kind(revocable.unwrap_or(&key), stack, &amount);
            kind.traits.revocable = revocable.is_some();
            resources.push(self.resource(kind, amount));
        }
        Ok(resources)
    }

    fn members_in(&mut self, text: &str) -> Option<Amount> {
        let ranges = parse_ranges(text).map(|ranges| Amount::Members(Shape::Ranges, ranges));
        ranges.or_else(|| Some(self.set_of(parse_set(text)?)))
    }

    fn set_of<'a>(&mut self, items: impl Iterator<Item = &'a str>) -> Amount {
        let numbers = items.map(|item| u64::from(self.sym(item).raw()));
        Amount::Members(Shape::Set, coalesce(numbers.map(|number| (number, number)).collect()))
    }

    fn full(&mut self, full: ResourceRecord) -> Result<Resource, Fault> {
        let amount = match (&full.scalar, &full.ranges, &full.set) {
            (Some(scalar), ..) => Amount::Scalar(to_milli(scalar.0)),
            (_, Some(ranges), _) => Amount::Members(Shape::Ranges, ranges.intervals()),
            (.., Some(set)) => self.set_of(set.item.iter().map(|item| &**item)),
            _ => return Err("has a resource with no amount".into()),
        };
        let stack = self.stack(&full)?;
        let mut kind = self.kind(&full.name, stack, &amount);
        kind.traits.shared = full.shared.is_some();
        kind.traits.revocable = full.revocable.is_some();
        kind.provider = filled(&full.provider_id).map(|id| self.sym(id));
        let mount = full.disk.and_then(|disk| self.disk(disk, &mut kind));
        let mut resource = self.resource(kind, amount);
        resource.detail = mount.unwrap_or(resource.detail);
        resource.holder = full.allocation_info.and_then(|info| filled(&info.role).map(|role| self.role(role)));
        Ok(resource)
    }

    fn stack(&mut self, full: &ResourceRecord) -> Result<StackId, Fault> {
        let mut stack = Vec::new();
        for entry in &full.reservations {
            let origin = if entry.r#type.as_deref() == Some("STATIC") { Origin::Static } else { Origin::Dynamic };
            stack.push(self.reservation(filled(&entry.role).ok_or("has a reservation with no role")?, origin, entry));
        }
        if let Some(role) = filled(&full.role).filter(|&role| role != "*" && stack.is_empty()) {
            stack.push(match &full.reservation {
                Some(entry) => self.reservation(role, Origin::Dynamic, entry),
                None => self.reservation(role, Origin::Static, &ReservationRecord::default()),
            });
        }
        Ok(self.stacks.intern(stack))
    }

    fn reservation(&mut self, role: &str, origin: Origin, entry: &ReservationRecord) -> Reservation {
        let mut labels: Vec<&Label> = entry.labels.iter().flat_map(|labels| &labels.labels).collect();
        labels.sort_by_key(|label| (&label.key, &label.value));
        let labels = labels.into_iter().map(|Label { key, value }| {
            let value = value.as_ref().map(|value| self.reservation_labels.safe_value(key, value));
            (self.sym(key), value.map(|value| self.sym(&value)))
        });
        let labels = labels.collect();
        let principal = entry.principal.as_ref().map(|principal| self.sym(principal));
        Reservation { role: self.role(role), origin, principal, labels, has_label_list: entry.labels.is_some() }
    }

    fn disk(&mut self, disk: Disk, kind: &mut Kind) -> Option<Detail> {
        if let Some(source) = disk.source {
            let form = source["type"].as_str().unwrap_or_default();
            kind.traits.indivisible =
                matches!(form, "MOUNT" | "BLOCK") || (form == "RAW" && source.get("id").is_some());
            let json = self.sym(&safe_labels(source.clone()).to_string());
            kind.source =
                Some(Box::new(DiskSource { form: self.sym(form), json, is_bare: matches!(form, "RAW" | "BLOCK") }));
        }
        let (persistence, mount) = (disk.persistence?, disk.volume.unwrap_or_default());
        kind.volume = Some(self.sym(&persistence.id));
        kind.traits.indivisible = true;
        Some(Detail::Mount {
            path: self.sym(mount.container_path.as_deref().unwrap_or_default()),
            read_only: mount.mode.as_deref() == Some("RO"),
            principal: persistence.principal.map(|principal| self.sym(&principal)),
        })
    }

    fn kind(&mut self, name: &str, stack: StackId, amount: &Amount) -> Kind {
        let name = self.name(name);
        if let Amount::Members(shape, _) = amount
            && self.cluster.names[name].shape == Shape::Scalar
            && name.index() >= STANDARD_NAMES.len()
        {
            self.cluster.names[name].shape = *shape;
        }
        let reservations = self.stacks.get(stack);
        let scalar = matches!(amount, Amount::Scalar(_));
        let traits = Traits { scalar, refined: reservations.len() > 1, ..Traits::default() };
        let owner = reservations.last().map(|last| last.role);
        Kind { name, stack, owner, traits, volume: None, source: None, provider: None }
    }

    fn resource(&mut self, kind: Kind, amount: Amount) -> Resource {
        let (amount, detail) = match amount {
            Amount::Scalar(amount) => (amount, Detail::None),
            // A name has one shape. Members of another would be misread, so only their count is kept.
            Amount::Members(shape, members) if shape != self.cluster.names[kind.name].shape => {
                (member_count(&members), Detail::None)
            }
            Amount::Members(_, members) => (member_count(&members), Detail::Members(self.members.intern(members))),
        };
        Resource { kind: self.kinds.intern(kind), holder: None, amount, detail }
    }

    /// Sorts by kind, and adds up what has one kind and holder.
    pub fn merge(&mut self, mut resources: Vec<Resource>) -> Vec<Resource> {
        resources.retain(|one| one.amount > 0);
        resources.sort_by_key(|one| (one.kind, one.holder));
        let alike = resources.chunk_by(|a, b| (a.kind, a.holder) == (b.kind, b.holder));
        let merged = alike.map(|alike| {
            let mut sum = alike[0];
            if alike.len() > 1 && !self.kinds.get(sum.kind).traits.shared {
                sum.amount = alike.iter().fold(0, |sum: Milli, one| sum.saturating_add(one.amount));
                let lists = alike.iter().filter_map(|one| one.detail.members());
                let members = coalesce(lists.flat_map(|list| self.members.get(list)).copied().collect());
                if !members.is_empty() {
                    sum.detail = Detail::Members(self.members.intern(members));
                }
            }
            sum
        });
        merged.collect()
    }
}
