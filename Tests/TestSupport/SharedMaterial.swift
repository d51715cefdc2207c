import ContractBase
import ContractFiles
import Foundation
import Testing

/// Third-party test data, which lies beside the repository. Tests that need it are skipped where it is absent.
package enum SharedMaterial {
  package static let isPresent = Files.exists(url("conformance").path)

  package static func url(_ path: String) -> URL { repositoryRoot.appending(path: "../shared/" + path).standardized }

  package static func records(_ path: String) throws -> [Value] {
    try Files.read(url(path).path).split(separator: 0x0A).map {
      try JSONParser.parse(Source(path: path, bytes: Array($0))).root
    }
  }
}

extension Trait where Self == ConditionTrait {
  package static var needsSharedMaterial: Self { .enabled(if: SharedMaterial.isPresent, "../shared is absent") }
}
