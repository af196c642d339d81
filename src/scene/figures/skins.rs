//! Works out what a skin shows in each row of its skeleton, so that the device looks nothing up.

use super::bounds::Rect;
use super::tables::{Shown, SkeletonEntry, tint_features};
use super::words::Words;
use crate::abi::{self, RowRecord, ShownPart, SkinClip};
use crate::scene::MeshId;
use crate::scene::assets::meshes::{Meshes, SkinEntry};
use crate::scene::store::feature_counts;
use crate::{Error, Result, limits};
use std::collections::{BTreeSet, HashMap};

/// A figure mixes at most this many clips: the one that it plays, and two that it fades from.
const MOST_CLIPS: usize = 3;
/// lavapipe ends a thread's loops after 65,535 turns in all. Morphs may take this many, in posing and in skinning.
const MORPH_TURNS: usize = 40_000;
/// The turns that it takes to find an attachment's first morph in a sample's list.
const SEARCH_TURNS: usize = limits::MORPHS.ilog2() as usize + 2;

/// One row of one skin.
#[derive(Default)]
struct Row {
    parts: Vec<ShownPart>,
    attachments: Vec<usize>,
    /// It lacks the place of its parts.
    record: RowRecord,
    features: u32,
}

impl SkeletonEntry {
    /// Stores the skin that is made of these own skins, later ones over earlier ones, over the default skin.
    pub fn add_skin(&mut self, words: &mut Words, meshes: &mut Meshes, own_skins: &[usize]) -> Result<MeshId> {
        let own_skins = [&[0], own_skins].concat();
        let entries = own_skins.iter().flat_map(|&skin| &self.skin_entries[skin]);
        let shows = HashMap::from_iter(
            entries.map(|entry| (Shown { slot: entry.slot, key: Some(entry.key) }, entry.attachment)),
        );
        let mut rows =
            self.rows.iter().map(|row| self.resolve(row, &shows, words, meshes)).collect::<Result<Vec<_>>>()?;
        for Row { parts, record, .. } in &mut rows {
            record.first_part = self.arena.store(words, parts)?;
        }
        let first_row = self.arena.store(words, &Vec::from_iter(rows.iter().map(|row| row.record)))?;

        let mut clips = Vec::new();
        let mut bounds = Rect::default();
        for index in 0..self.clips.len() {
            let clip = &self.clips[index];
            let of_skin = |&skin: &usize| (0..clip.variants.len()).filter(move |&at| clip.variants[at].skin == skin);
            let variants = Vec::from_iter(own_skins.iter().flat_map(of_skin));
            let mut tracks = clip.tracks.clone();
            variants.iter().map(|&at| &clip.variants[at]).for_each(|variant| tracks[variant.bone] = variant.track);
            let shown = BTreeSet::from_iter(clip.rows.iter().flat_map(|&row| &rows[row].attachments));
            let used = self.with_ancestors(shown.iter().flat_map(|&&at| self.attachments[at].boxes.keys().copied()));
            for (track, is_used) in tracks.iter_mut().zip(used) {
                track.flags |= abi::when(!is_used, abi::TRACK_UNUSED);
            }
            let mut record = SkinClip {
                bounds: [0.0; 4],
                skeleton: self.number,
                period: clip.length.period,
                first_sample: clip.first_sample,
                sample_count: clip.sample_count,
                first_track: self.arena.store(words, &tracks)?,
                bone_count: tracks.len() as u32,
                first_color: clip.first_color,
                first_row,
            };
            let known = clip.bounds.get(&variants).copied();
            let clip_bounds = known.unwrap_or_else(|| self.clip_bounds(words, clip, &record));
            self.clips[index].bounds.insert(variants, clip_bounds);
            record.bounds = clip_bounds.edges();
            bounds.join(clip_bounds);
            clips.push(record);
        }
        meshes.add_skin(SkinEntry {
            bounds: bounds.edges(),
            features: rows.iter().fold(0, |features, row| features | row.features),
            pieces: rows.iter().map(|row| row.record.pieces).max().unwrap_or(0),
            skin: self.arena.store(words, &clips)?,
        })
    }

    /// For each bone, whether it is one of these or an ancestor of one.
    pub fn with_ancestors(&self, bones: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut is_listed = vec![false; self.parents.len()];
        bones.for_each(|bone| is_listed[bone] = true);
        for (bone, parent) in self.parents.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                is_listed[parent] |= is_listed[bone];
            }
        }
        is_listed
    }

    /// The parts that a row has in a skin, which `shows` these attachments.
    fn resolve(&self, slots: &[Shown], shows: &HashMap<Shown, usize>, words: &Words, meshes: &Meshes) -> Result<Row> {
        let mut row = Row::default();
        let mut clipped_until = None;
        let mut posing_turns = 0;
        let mut vertices = 0;
        // Besides vertices, a figure's points hold its weighted targets, and the length of each polygon.
        let mut other_points = 0;
        for shown in slots {
            let is_clipped = clipped_until.is_some();
            clipped_until = clipped_until.filter(|&last| last != shown.slot);
            let Some(&index) = shown.key.and_then(|_| shows.get(shown)) else { continue };
            let (attachment, slot) = (&self.attachments[index], &self.slots[shown.slot]);
            let mesh = meshes.record(attachment.mesh)?;
            let is_polygon = attachment.clips_until.is_some();
            if is_polygon && !is_clipped && mesh.vertex_count >= 3 {
                clipped_until = attachment.clips_until;
                row.features |= abi::FEATURE_MESH_CLIPS;
                other_points += 1;
            } else if mesh.triangle_count > 0 {
                row.features |=
                    slot.features | tint_features(attachment.color) | feature_counts::needs(slot.blend.bits());
            } else {
                continue;
            }

            let record = self.first_attachment + index as u32;
            if attachment.target_count > 0 {
                let targets = attachment.target_count;
                let weighted = MOST_CLIPS * targets.min(self.most_spans) + targets.min(limits::OVERRIDES);
                let skinning_turns = (weighted + 1) * attachment.most_weights;
                Error::check_limit("weights of a vertex times its weighted targets", skinning_turns, MORPH_TURNS)?;
                let morphs = words.get::<abi::AttachmentRecord>(record).morph_count as usize;
                posing_turns += MOST_CLIPS * (SEARCH_TURNS + morphs.min(self.most_spans));
                other_points += weighted as u32;
            }
            let flags = (shown.slot as u32) << abi::SHOWN_SLOT_SHIFT
                | slot.blend.bits()
                | abi::when(slot.features != 0, abi::SHOWN_TINTED)
                | abi::when(is_polygon, abi::SHOWN_POLYGON)
                | abi::when(is_clipped, abi::SHOWN_CLIPPED)
                | abi::when(attachment.target_count > 0, abi::SHOWN_MORPHED);
            row.parts.push(ShownPart { attachment: record, flags });
            row.attachments.push(index);
            row.record.part_count += 1;
            vertices += mesh.vertex_count;
            row.record.triangles += mesh.triangle_count;
        }
        let RowRecord { part_count, triangles, .. } = row.record;
        Error::check_limit("vertices that a figure shows at once", vertices as usize, limits::MESH_VERTICES)?;
        Error::check_limit("triangles that a figure shows at once", triangles as usize, limits::MESH_TRIANGLES)?;
        Error::check_limit("steps to find the morphs that a figure shows at once", posing_turns, MORPH_TURNS)?;
        row.record.pieces = abi::pieces_for(triangles, vertices + other_points, part_count, self.parents.len() as u32);
        let most_pieces = abi::MOST_SPRITE_PIECES as usize;
        Error::check_limit("triangles' worth of memory in a figure", row.record.pieces as usize, most_pieces)?;
        Ok(row)
    }
}
