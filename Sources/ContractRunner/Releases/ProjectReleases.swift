import ContractBase
import ContractCore
import ContractFiles
import ContractLoading
import ContractReleases
import GraphQLTypes

/// The releases that a project keeps.
struct ProjectReleases: Sendable {
  let folder: String
  private(set) var releases: [Release] = []
  /// The errors for the locks that can't be read, or that no project reads.
  private(set) var faults: [Finding] = []

  init(of configuration: Configuration) throws {
    folder = configuration.releaseFolderToRead
    let top = configuration.allReleasesFolder
    guard Files.hasEntry(top) else { return }
    let taken = Set(configuration.neighbours().map(\.releaseFolder) + [folder])
    func locks(in folder: String) throws -> [(path: String, name: ReleaseName)] {
      let found = try Release.locks(in: folder, skipping: taken.contains)
      faults += found.unread
      return found.locks
    }
    if Files.hasEntry(folder) {
      let read = Release.read(try locks(in: folder))
      releases = read.releases
      faults += read.faults
    }
    guard configuration.projectName != nil || folder != top, !taken.contains(top), let stray = try locks(in: top).first
    else { return }
    let message =
      "no project reads \(stray.path), so that release wasn't checked; move it into its project's folder, such as \(configuration.releaseFolder), or give that project a .contracts.yml"
    faults.append(Finding(.unreadEntry, message, at: .line(1, of: stray.path)).waivable(by: .rule))
  }

  /// One case for each change that touches a release, and one for each release that none breaks.
  func cases(against project: Project) throws -> (cases: [CaseResult], notes: [String]) {
    let set = try ReleaseSet(releases)
    var broken: Set<Int> = []
    var cases = try set.impacts(of: project.schema).map { impact in
      var result = CaseResult(
        .release, name: impact.change.title, at: .line(1, of: folder), findings: project.rules.judge([impact.finding]))
      result.reach = (impact.releases.map(\.description), impact.operations)
      if impact.change.severity == .breaking { broken.formUnion(impact.hits.keys) }
      return result
    }
    cases += set.releases.enumerated().filter { !broken.contains($0.offset) }.map {
      CaseResult(.release, name: $1.name.description, at: .line(1, of: $1.path ?? folder))
    }
    for index in cases.indices { cases[index].checkedAgainst = .schema }
    return (cases, [set.verdict(breaking: broken)] + set.caveats)
  }
}
