<model unit="centimeter" xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" requiredextensions="p">
<resources>
<basematerials id="1"><base displaycolor="#C03020FF"/></basematerials>
<colorgroup id="2"><color color="#10E040"/><color color="#2040F0"/></colorgroup>
<texture2d id="3" path="/3D/a.png" tilestyleu="mirror"/>
<texture2dgroup id="4" texid="3"><tex2coord u="0" v="1"/></texture2dgroup>
<multiproperties id="5" pids="2 4"><multi pindices="1 0"/></multiproperties>
<object id="6"><mesh>
<vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/><vertex x="0" y="0" z="1"/></vertices>
<triangles><triangle v1="0" v2="2" v3="1" pid="1" p1="0"/><triangle v1="0" v2="1" v3="3" pid="2" p1="0" p2="1" p3="1"/>
<triangle v1="0" v2="3" v3="2" pid="4" p1="0"/><triangle v1="1" v2="2" v3="3" pid="5" p1="0"/><triangle v1="1" v2="3" v3="2"/></triangles>
</mesh></object>
<object id="7"><components><component objectid="6"/><component p:path="/3D/other.model" objectid="1"/></components></object>
</resources>
<build><item objectid="7" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/><item objectid="6"/></build>
</model>
<model><resources><object id="1"><mesh>
<vertices><vertex x="0" y="0" z="2"/><vertex x="1" y="0" z="2"/><vertex x="0" y="1" z="2"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/></triangles>
</mesh></object></resources></model>
<config><object id="6"><metadata key="extruder" value="2"/>
<volume firstid="4" lastid="4"><metadata key="volume_type" value="ModelPart"/><metadata key="extruder" value="1"/></volume>
</object></config>
; extruder_colour = "";#FF8000
; filament_colour = #123456;#654321
