<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <page>
    <title>Skarvik Lighthouse</title>
    <ns>0</ns>
    <revision>
      <timestamp>2024-01-08T09:15:00Z</timestamp>
      <contributor><username>Tobias</username></contributor>
      <comment>Start the article</comment>
      <text>'''Skarvik Lighthouse''' guards the northern entrance of [[Skarvik Harbour]].
It can be reached by two of the [[ferry routes]].</text>
    </revision>
    <revision>
      <timestamp>2024-01-19T14:02:00Z</timestamp>
      <contributor><username>Ingrid</username></contributor>
      <comment>Add the history</comment>
      <text>'''Skarvik Lighthouse''' guards the northern entrance of [[Skarvik Harbour]].
It can be reached by two of the [[ferry routes]].
== History ==
The tower replaced a wooden beacon after the wreck of the [[Schooner Alvilde]].</text>
    </revision>
    <revision>
      <timestamp>2024-02-06T11:40:00Z</timestamp>
      <contributor><username>Marit</username></contributor>
      <comment>List the keepers</comment>
      <text>'''Skarvik Lighthouse''' guards the northern entrance of [[Skarvik Harbour]].
It can be reached by two of the [[ferry routes]].
== History ==
The tower replaced a wooden beacon after the wreck of the [[Schooner Alvilde]].
== Keepers ==
{| class="wikitable sortable"
! Name !! Appointed !! Home town
|-
| Anders Holm || 1874 || Lyngnes
|-
| Signe Dahl || 1902 || Ravnholm
|-
| Peder Moen || 1931 || Tangvik
|}</text>
    </revision>
    <revision>
      <timestamp>2024-02-27T16:25:00Z</timestamp>
      <contributor><username>Tobias</username></contributor>
      <comment>Add facts and opening times</comment>
      <text>{| class="wikitable" style="float:right"
! Built
| 1874
|-
! Height
| 31 m
|-
! Range
| 18 nautical miles
|-
! Automated
| 1987
|}
'''Skarvik Lighthouse''' guards the northern entrance of [[Skarvik Harbour]].
It can be reached by two of the [[ferry routes]].
== History ==
The tower replaced a wooden beacon after the wreck of the [[Schooner Alvilde]].
== Keepers ==
{| class="wikitable sortable"
! Name !! Appointed !! Home town
|-
| Anders Holm || 1874 || Lyngnes
|-
| Signe Dahl || 1902 || Ravnholm
|-
| Peder Moen || 1931 || Tangvik
|}
== Visiting ==
The gallery is open in summer.
[[Category:Lighthouses]]
[[Category:Listed buildings]]</text>
    </revision>
  </page>
  <page>
    <title>Skarvik Harbour</title>
    <ns>0</ns>
    <revision>
      <timestamp>2024-01-05T10:00:00Z</timestamp>
      <contributor><username>Ingrid</username></contributor>
      <comment>Start the article</comment>
      <text>'''Skarvik Harbour''' is a fishing harbour with forty berths.
Its entrance is marked by [[Skarvik Lighthouse]].</text>
    </revision>
  </page>
  <page>
    <title>Ferry routes</title>
    <ns>0</ns>
    <revision>
      <timestamp>2024-02-12T08:30:00Z</timestamp>
      <contributor><username>Marit</username></contributor>
      <comment>List the routes</comment>
      <text>Three ferries leave the harbour each day.
* Route 1 to Lyngnes
* Route 2 to Ravnholm
* Route 3 to Tangvik</text>
    </revision>
  </page>
  <page>
    <title>Fish market</title>
    <ns>0</ns>
    <revision>
      <timestamp>2024-03-01T07:45:00Z</timestamp>
      <contributor><username>Tobias</username></contributor>
      <comment>Start the article</comment>
      <text>The '''fish market''' stands on the east quay of the harbour and opens at six.</text>
    </revision>
  </page>
</mediawiki>
