<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="24" columns="8">
 <image source="tiles.png" width="128" height="48"/>
 <tile id="8" type="one-way"/>
 <tile id="9" type="spikes"/>
 <tile id="10" type="spring"/>
 <tile id="11" type="gem"><animation><frame tileid="11" duration="400"/><frame tileid="12" duration="120"/><frame tileid="13" duration="120"/></animation></tile>
 <tile id="14" type="lantern"/>
 <tile id="19" type="water"><animation><frame tileid="19" duration="180"/><frame tileid="20" duration="180"/><frame tileid="21" duration="180"/></animation></tile>
</tileset>
