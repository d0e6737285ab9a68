<?php
// Fills the DokuWiki in the folder given as the argument with made-up members, pages and pictures.

$conf_folder = "$argv[1]/conf";
$members = [
    'admin' => ['Ruth Calder', 'admin,user'],
    'hugo' => ['Hugo Brandt', 'user,bosun'],
    'leila' => ['Leila Amari', 'user,instructor'],
    'sven' => ['Sven Aalto', 'user'],
];
foreach ($members as $login => [$name, $groups]) {
    $hash = password_hash('spinnaker', PASSWORD_BCRYPT);
    file_put_contents("$conf_folder/users.auth.php", "$login:$hash:$name:$login@tern.example:$groups\n", FILE_APPEND);
}
file_put_contents("$conf_folder/acl.auth.php", "* @ALL 1\n* @user 8\n");
// These two talk to dokuwiki.org.
file_put_contents("$conf_folder/plugins.local.php", "<?php \$plugins['extension'] = \$plugins['popularity'] = 0;");

$_SERVER += ['HTTP_HOST' => '127.0.0.1', 'SERVER_PORT' => 80];
define('NOSESSION', true);
require "$argv[1]/inc/init.php";

$boats = <<<'TEXT'
====== Club fleet ======
Read the [[safety]] before you leave the harbour.
===== Boats =====
^ Boat ^ Class ^ Berth ^ Day rate ^
| Curlew | Wayfarer | A3 | £35 |
| Dunlin | Laser | B1 | £20 |
| Petrel | Topper | B4 | £15 |

TEXT;
$booking = "===== Booking =====\nCheck the [[racing:calendar]], then write to [[bosun@tern.example|the bosun]].\n";
$repairs = "===== Repairs =====\nNote any damage in the [[repair log]].\n";
$edits = [
    ['2024-02-01', 'admin', 'start', 'created', "====== Welcome ======\nSee the [[fleet]] and the [[safety]]."],
    ['2024-02-05', 'leila', 'safety', 'created', "====== Safety rules ======\nKeep to 4 knots in the harbour."],
    ['2024-02-09', 'sven', 'racing:calendar', 'created', "====== Race calendar ======\nHarbour Cup: harbour wall."],
    ['2024-03-02', 'admin', 'fleet', 'first draft', '====== Club fleet ======'],
    ['2024-03-15', 'hugo', 'fleet', 'list the boats', $boats],
    ['2024-04-20', 'leila', 'fleet', 'explain booking', $boats . $booking],
    ['2024-05-06', 'sven', 'fleet', 'mention repairs', $boats . $booking . $repairs],
];
foreach ($edits as [$day, $login, $id, $summary, $text]) {
    $time = strtotime("$day 10:00");
    $exists = page_exists($id);
    $growth = strlen($text) - strlen(rawWiki($id));
    io_saveFile(wikiFN($id), $text);
    touch(wikiFN($id), $time);
    clearstatcache();
    io_saveFile(wikiFN($id, $time), $text);
    $_SERVER['REMOTE_USER'] = $login;
    addLogEntry($time, $id, $exists ? DOKU_CHANGE_TYPE_EDIT : DOKU_CHANGE_TYPE_CREATE, $summary, '', null, $growth);
    idx_addPage($id, false, true);
}

$widths = ['charts:estuary' => 320, 'charts:moorings' => 400, 'charts:slipway' => 280, 'photos:regatta' => 360];
foreach ($widths as $id => $width) {
    $file = mediaFN("$id.png");
    io_makeFileDir($file);
    imagepng(imagecreatetruecolor($width, 200), $file);
    touch($file, strtotime('2024-04-01 10:00'));
}
