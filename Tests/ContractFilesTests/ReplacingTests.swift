import ContractBase
import ContractFiles
import Foundation
import TestSupport
import Testing

struct ReplacingTests {
  private let folder: Sandbox

  init() throws {
    folder = try Sandbox(["plain": "old", "linked": "a longer old text"])
    try FileManager.default.linkItem(at: folder.url("linked"), to: folder.url("twin"))
  }

  private func replacement(of name: String, from old: String? = nil) throws -> Files.Replacement {
    Files.Replacement(
      path: folder.url(name).path, old: Array(try (old ?? folder.read(name)).utf8), new: Array("new".utf8))
  }

  private func contents() throws -> [String: String] {
    try Dictionary(uniqueKeysWithValues: Files.names(in: folder.root.path).map { ($0, try folder.read($0)) })
  }

  @Test func everyFileIsReplacedAndHardLinksStay() throws {
    try Files.replaceAll([replacement(of: "plain"), replacement(of: "linked")])
    #expect(try contents() == ["plain": "new", "linked": "new", "twin": "new"])
  }

  @Test func aFileThatHasChangedStopsThemAll() throws {
    let before = try contents()
    #expect(throws: Finding.self) {
      try Files.replaceAll([replacement(of: "linked"), replacement(of: "plain", from: "older")])
    }
    #expect(try contents() == before)
  }

  @Test func aReadOnlyFileStopsThemAll() throws {
    let before = try contents()
    chmod(folder.url("plain").path, 0o444)
    #expect(throws: Finding.self) { try Files.replaceAll([replacement(of: "linked"), replacement(of: "plain")]) }
    #expect(try contents() == before)
  }

  @Test(arguments: [1, 2])
  func aFailureHalfWayPutsBackWhatWasWritten(after count: Int) throws {
    let before = try contents()
    var written = 0
    #expect(throws: Finding.self) {
      try Files.replaceAll([replacement(of: "plain"), replacement(of: "linked")]) {
        written += 1
        if written == count { throw Finding(.unwritableFile, "the disk is full", at: nil) }
      }
    }
    #expect(try contents() == before)
  }
}
