package search

import (
	_ "embed"
	"encoding/binary"
	"math"
	"slices"
	"sort"
)

// rarities is made by scripts/common-words. It is sorted entries of four bytes,
// each a term's hash above its rarity, and is searched where it lies.
//
//go:embed rarity.bin
var rarities string

const (
	// MaxRarity is the rarity of a term that is not in the table.
	MaxRarity = 10.0

	rarityBits  = 6
	rarityMask  = 1<<rarityBits - 1
	rarityScale = rarityMask / MaxRarity
)

// Rarity says how seldom a term turns up in any project: one passage of a
// hundred words in e^Rarity has it. It lets a store of five pages know that
// "error" says little and "idempotent" much.
func Rarity(term string) float64 {
	entry := func(i int) uint32 { return binary.BigEndian.Uint32([]byte(rarities[4*i : 4*i+4])) }
	hash, count := rarityHash(term), len(rarities)/4
	if i := sort.Search(count, func(i int) bool { return entry(i) >= hash }); i < count && entry(i)&^rarityMask == hash {
		return float64(entry(i)&rarityMask) / rarityScale
	}
	return MaxRarity
}

// EncodeRarities makes the table that [Rarity] reads.
func EncodeRarities(byTerm map[string]float64) []byte {
	var entries []uint32
	for term, rarity := range byTerm {
		if level := uint32(math.Round(rarity * rarityScale)); level < rarityMask {
			entries = append(entries, rarityHash(term)|level)
		}
	}
	slices.Sort(entries)
	var table []byte
	for _, entry := range entries {
		table = binary.BigEndian.AppendUint32(table, entry)
	}
	return table
}

// rarityHash is FNV-1a, with its low bits moved up to make room for the rarity.
func rarityHash(term string) uint32 {
	hash := uint32(2166136261)
	for i := range len(term) {
		hash = (hash ^ uint32(term[i])) * 16777619
	}
	return (hash ^ hash>>(32-rarityBits)) << rarityBits
}
