// Package storetest checks that a store keeps the promises of service.Store.
package storetest

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/core/service"
)

// Run runs the conformance suite. It calls open once for each test, which gets
// an empty store of its own; open releases it with t.Cleanup.
func Run(t *testing.T, open func(t *testing.T) service.Store) {
	t.Helper()
	for _, test := range []struct {
		name string
		run  func(fixture)
	}{
		{"UnknownBookIsNotFound", unknownBookIsNotFound},
		{"EndedContextChangesNothing", endedContextChangesNothing},
		{"ShelfFollowsCommits", shelfFollowsCommits},
		{"BooksAreApart", booksAreApart},
		{"DeleteRemovesOnlyWhatWasSeen", deleteRemovesOnlyWhatWasSeen},
		{"LocateFindsIDRanges", locateFindsIDRanges},

		{"CatchUpFromEveryVersion", catchUpFromEveryVersion},
		{"CatchUpSendsOnlyChanges", catchUpSendsOnlyChanges},
		{"ForeignVersionGetsWholeBook", foreignVersionGetsWholeBook},
		{"StaleCommitChangesNothing", staleCommitChangesNothing},
		{"RecreatedSlugIsAnotherBook", recreatedSlugIsAnotherBook},
		{"BulkCommit", bulkCommit},

		{"EveryNodeFieldIsKept", everyNodeFieldIsKept},
		{"AwkwardTextIsKept", awkwardTextIsKept},

		{"HistoryIsFilteredOrderedAndPaged", historyIsFilteredOrderedAndPaged},
		{"MovedInHistoryIsForDisplay", movedInHistoryIsForDisplay},
		{"HistoryOfLargeNodesIsKept", historyOfLargeNodesIsKept},
		{"HistoryHintsLoseNothing", historyHintsLoseNothing},

		{"SnapshotKeysRise", snapshotKeysRise},
		{"SnapshotsAreLabelledAndDeleted", snapshotsAreLabelledAndDeleted},
		{"SnapshotChunksAreKept", snapshotChunksAreKept},
		{"RacingSnapshotsGetOwnKeys", racingSnapshotsGetOwnKeys},

		{"ExportedBookInstallsWhole", exportedBookInstallsWhole},
		{"ExportIsOneView", exportIsOneView},
		{"ExportMayBeLeftEarly", exportMayBeLeftEarly},
		{"InstallReplacesOnlyOnRequest", installReplacesOnlyOnRequest},
		{"FailedInstallChangesNothing", failedInstallChangesNothing},

		{"ExclusiveTurnReadsAndCommits", exclusiveTurnReadsAndCommits},
		{"ExclusiveTurnKeepsWritersWaiting", exclusiveTurnKeepsWritersWaiting},
		{"OneOfRacingCommitsWins", oneOfRacingCommitsWins},
		{"OneOfRacingInstallsWins", oneOfRacingInstallsWins},
		{"ServicesLoseNoUpdate", servicesLoseNoUpdate},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(fixture{t, open(t)}) })
	}
}
